#include "jobs/gallery/index_page.h"

#include <fmt/core.h>

#include "base/text.h"

namespace kiln::gallery {
namespace {

constexpr std::string_view kStart = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Effects gallery</title>
<style>
  :root { color-scheme: dark; font: 15px/1.4 system-ui, sans-serif; background: #16181d; color: #e8e4da; }
  body { margin: 0; }
  header { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 8px 20px; align-items: center;
           padding: 12px 20px; background: #20232b; }
  h1 { margin: 0; font-size: 18px; }
  h2 { margin: 0 0 6px; font-size: 15px; }
  input { flex: 0 1 320px; padding: 6px 10px; font: inherit; }
  main { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(640px, 100%), 1fr)); gap: 28px 20px; padding: 20px; }
  video { width: 100%; aspect-ratio: 16 / 9; background: #000; }
  ol { display: grid; grid-template-columns: repeat(3, 1fr); gap: 2px; margin: 6px 0 0; padding: 0; list-style: none; }
  li { padding: 2px 6px; font-size: 13px; color: #a8a8b0; overflow-wrap: anywhere; }
  code { display: block; font-weight: bold; }
  li.found { background: #f0c460; color: #16181d; }
</style>
<header>
  <h1>Effects gallery</h1>
  <input type="search" placeholder="Find a key, name or group" aria-label="Find a key, name or group" autofocus>
  <output></output>
</header>
<main>
)";

constexpr std::string_view kEnd = R"(</main>
<script>
  const box = document.querySelector("input");
  function find() {
    const words = box.value.trim().toLowerCase();
    let count = 0;
    for (const section of document.querySelectorAll("section")) {
      const before = count;
      for (const item of section.querySelectorAll("li")) {
        const matches = (item.textContent + " " + item.title).toLowerCase().includes(words);
        item.classList.toggle("found", matches && words !== "");
        count += matches;
      }
      section.hidden = count === before;
    }
    document.querySelector("output").value = count + (count === 1 ? " effect" : " effects");
  }
  box.addEventListener("input", find);
  find();
  // Only what is in view is loaded and played.
  const watcher = new IntersectionObserver(changes => changes.forEach(
      change => change.isIntersecting ? change.target.play().catch(() => {}) : change.target.pause()));
  document.querySelectorAll("video").forEach(video => watcher.observe(video));
</script>
</html>
)";

std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const char letter : Printable(text)) {
    const bool is_markup = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    escaped += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

}  // namespace

std::string IndexPage(const v1::GalleryTask::Index& index) {
  std::string page(kStart);
  int number = 0;
  for (const auto& video : index.videos()) {
    page += fmt::format(
        "<section>\n<h2>Page {}</h2>\n<video src=\"{}\" preload=\"none\" controls loop muted "
        "playsinline></video>\n<ol>\n",
        ++number, Escaped(video.file()));
    for (const auto& entry : video.entries()) {
      page += fmt::format("<li title=\"{}\"><code>{}</code> {}</li>\n", Escaped(entry.group()),
                          Escaped(entry.key()), Escaped(entry.name()));
    }
    page += "</ol>\n</section>\n";
  }
  return page.append(kEnd);
}

}  // namespace kiln::gallery
