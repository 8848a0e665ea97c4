#include "render/bake/sprite_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "image/blit.h"
#include "render/pixel/steady.h"

namespace kiln {
namespace {

absl::Status CheckSize(const Rect& window, int frames, int count) {
  if (int64_t{window.width} * window.height * frames * count <= kMaxSetTexels) return absl::OkStatus();
  return absl::OutOfRangeError(
      fmt::format("it would have {} frames of {}x{} px, and may have {} texels in all", frames * count,
                  window.width, window.height, kMaxSetTexels));
}

// Clears what a twin covers and its sprite does not. Its camera was framed anew, so a subsample on an edge
// can round the other way.
void KeepWithin(const Sprite& sprite, Sprite& twin) {
  for (size_t i = 0; i < twin.texels.cells.size(); ++i) {
    if (!sprite.texels.cells[i].covered()) twin.texels.cells[i] = {.shadow = twin.texels.cells[i].shadow};
  }
}

absl::StatusOr<Sprite> BakeTwin(gl::Device& device, Surface surface, const Sprite& sprite,
                                const BakeOptions& options, const SpriteRanges& ranges,
                                const ProgressCallback& on_progress, const pixel::Steadier* steadier) {
  std::erase_if(surface.parts, [&](const Part& part) { return surface.materials[part.material].vanishes; });
  KILN_ASSIGN_OR_RETURN(Sprite twin, BakeWithin(device, surface, options, ranges, on_progress, steadier));
  twin = twin.Reframed(sprite.Window());
  KeepWithin(sprite, twin);
  return twin;
}

void Steady(std::optional<Surface> body, pixel::Steadier& steadier, Surface& surface) {
  steadier.Advance(body ? *body : surface);
  if (body) steadier.Follow(surface);
}

// Lays the members' sprites, or their bare twins, side by side.
Sprite Join(const std::vector<SetMember>& set, bool bare) {
  const auto pick = [&](int i) -> const Sprite& { return bare ? *set[i].bare : set[i].sprite; };
  const int count = static_cast<int>(set.size());
  const int width = pick(0).texels.width;
  Sprite joined{pick(0).facts(), {width * count, pick(0).texels.height}};
  joined.frames = joined.variants = count;
  for (int i = 0; i < count; ++i) Paste(pick(i).texels, joined.texels, i * width, 0);
  return joined;
}

}  // namespace

absl::StatusOr<std::vector<SetMember>> BakeSet(gl::Device& device, int count,
                                               const std::function<Surface(int)>& surface_of,
                                               const SetOptions& options,
                                               const ProgressCallback& on_progress) {
  const auto report = [&](double done) { return on_progress ? on_progress(done) : absl::OkStatus(); };
  const std::span clips = options.bake.paints != nullptr ? options.clips : std::span<const ClipSteps>();
  std::vector<std::vector<glm::vec3>> centres(count);
  SpriteRanges ranges;
  Surface surface;
  // The loop runs backwards, so that the first surface is at hand afterwards.
  for (int i = count - 1; i >= 0; --i) {
    ranges.Include(surface = surface_of(i), options.bake);
    if (!clips.empty()) centres[i] = pixel::CentresOfBones(options.body_of ? options.body_of(i) : surface);
    KILN_RETURN_IF_ERROR(report(0.05 * (count - i) / count));
  }
  std::vector<SetMember> set;
  std::optional<Rect> window;
  if (options.may_be_empty) window = options.canvas;
  BakeOptions bake = options.bake;
  std::unique_ptr<pixel::Steadier> steadier;
  for (int i = 0; i < count; ++i) {
    if (i > 0) surface = surface_of(i);
    if (const auto clip = std::ranges::find(clips, i, &ClipSteps::first); clip != clips.end()) {
      bake.paints = clip->paints != nullptr ? clip->paints : options.bake.paints;
      steadier = std::make_unique<pixel::Steadier>(bake, std::span(centres).subspan(i, clip->count));
    }
    if (steadier)
      Steady(options.body_of ? std::optional(options.body_of(i)) : std::nullopt, *steadier, surface);
    const auto report_part = [&](double done) { return report(0.05 + 0.95 * (i + done) / count); };
    KILN_ASSIGN_OR_RETURN(Sprite sprite,
                          BakeWithin(device, surface, bake, ranges, report_part, steadier.get()));
    if (const std::optional<Rect> own = TightWindow(sprite))
      window = options.canvas.value_or(Union(window.value_or(*own), *own));
    KILN_RETURN_IF_ERROR(
        CheckSize(window.value_or(Rect()), options.bake.frames, count * (options.bare ? 2 : 1)));
    SetMember& member = set.emplace_back(SetMember{std::move(sprite)});
    if (!options.bare) continue;
    KILN_ASSIGN_OR_RETURN(member.bare, BakeTwin(
                                           device, surface, member.sprite, bake, ranges,
                                           [&](double) { return report_part(1); }, steadier.get()));
  }
  if (!window && !options.may_be_empty) return absl::NotFoundError("it covers no texel");
  const std::vector<Sprite*> sprites = SpritesOf(set);
  DropUnusedTints(sprites);
  for (Sprite* sprite : sprites) *sprite = sprite->Reframed(window.value_or(Rect{0, 0, 1, 1}));
  return set;
}

std::vector<Sprite*> SpritesOf(std::span<SetMember> set) {
  std::vector<Sprite*> sprites;
  for (SetMember& member : set) {
    sprites.push_back(&member.sprite);
    if (member.bare) sprites.push_back(&*member.bare);
  }
  return sprites;
}

SetMember JoinVariants(const std::vector<SetMember>& set) {
  return {Join(set, /*bare=*/false),
          set.front().bare ? std::optional(Join(set, /*bare=*/true)) : std::nullopt};
}

}  // namespace kiln
