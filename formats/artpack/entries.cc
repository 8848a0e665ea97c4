#include "formats/artpack/entries.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <sstream>

#include "base/text.h"

namespace kiln::art {
namespace {

using Type = DocumentValue::Type;

std::string ReadGround(const DocumentValue& value) {
  if (value.type == Type::kWhole && value.number >= 0 && value.number < 32) return value.Describe();
  return AsciiLower(Trimmed(value.text)) == "road" ? "road" : "";
}

// Describes the form of an id, in words that follow "make it" in a message.
std::string DescribeId(TopBytes top) {
  return fmt::format(R"("0x{:02}..."{}, of eight hex digits in quotes)", top.lowest,
                     top.highest == top.lowest ? "" : fmt::format(R"( or "0x{:02}...")", top.highest));
}

// Returns the fingerprint in its canonical spelling, or "" unless it is "model HASH" or "picture WxH HASH".
std::string ParseFingerprint(const std::string& text) {
  std::istringstream stream(text);
  const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
  const std::string hash = words.empty() ? "" : AsciiLower(words.back());
  if (hash.size() != 16 || hash.find_first_not_of("0123456789abcdef") != std::string::npos) return "";
  if (words.size() == 2 && words[0] == "model") return "model " + hash;
  const auto size = words.size() == 3 && words[0] == "picture" ? ParseSize(words[1]) : std::nullopt;
  return size ? fmt::format("picture {}x{} {}", size->first, size->second, hash) : "";
}

// Returns `count` fingerprints, which are empty if the entry names none.
std::vector<std::string> ReadFingerprints(const Fields& fields, size_t count) {
  std::vector<std::string> fingerprints;
  for (const DocumentValue& value : fields.OneOrMany("fingerprint")) {
    if (!fingerprints.emplace_back(ParseFingerprint(std::string(value.text))).empty()) continue;
    fields.Refuse("pack-value", value,
                  fmt::format(R"(the fingerprint is {}; write "model HASH" or "picture WxH HASH", )"
                              "with a hash of 16 hex digits",
                              value.Describe()));
  }
  if (const DocumentValue* given = fields.Find("fingerprint");
      given != nullptr && fingerprints.size() != count) {
    fields.Refuse("pack-value", *given,
                  fmt::format("this entry has {}; give it {}, or none",
                              CountOf(std::ssize(fingerprints), "fingerprint"), count));
  }
  fingerprints.resize(count);
  return fingerprints;
}

std::vector<Target> ReadTargets(const Fields& fields, const TargetKey& key) {
  const bool is_ground = key.key == "ground";
  const std::string wanted =
      is_ground ? R"(a terrain type from 0 to 31, or "road")" : DescribeId(key.top_bytes);
  const DocumentValue* given = fields.Require("pack-target", key.key, wanted);
  if (given == nullptr) return {};
  const std::span values =
      key.is_list && !given->members.empty() ? fields.OneOrMany(key.key) : std::span(given, 1);
  const std::vector<std::string> fingerprints =
      key.fingerprints == Fingerprints::kNone
          ? std::vector<std::string>(1)
          : ReadFingerprints(fields, key.fingerprints == Fingerprints::kOne ? 1 : values.size());
  std::vector<Target> targets;
  std::set<std::pair<std::string, std::string>> seen;
  for (size_t i = 0; i < values.size(); ++i) {
    const DocumentValue& value = values[i];
    Target target{is_ground ? ReadGround(value) : ReadDataId(value.text, key.top_bytes),
                  fingerprints[i % fingerprints.size()], value.line};
    if (target.id.empty()) {
      fields.RefuseValue("pack-target", key.key, value, wanted);
    } else if (seen.emplace(target.id, target.fingerprint).second || key.key == "surface") {
      // Only among a solid's surfaces does the client count a repeat within the list as a clash.
      targets.push_back(std::move(target));
    }
  }
  return targets;
}

Credit ReadCredit(const Fields& fields) {
  Credit credit;
  for (const auto& [key, text] :
       {std::pair("author", &credit.author), {"tool", &credit.tool}, {"license", &credit.license}}) {
    const DocumentValue* value = fields.Require("pack-credit", key, R"("...")");
    if (value == nullptr || !(*text = Trimmed(value->text)).empty()) continue;
    fields.Refuse("pack-credit", *value, fmt::format("{} is {}; name it, in quotes", key, value->Describe()));
  }
  return credit;
}

// An empty scope covers everything.
bool ScopesMeet(const std::set<std::string>& a, const std::set<std::string>& b) {
  return a.empty() || b.empty() ||
         std::ranges::any_of(a, [&](const std::string& each) { return b.contains(each); });
}

}  // namespace

std::string ReadDataId(std::string_view text, TopBytes top_bytes) {
  const std::string plain = AsciiLower(Trimmed(text));
  if (!plain.starts_with("0x")) return "";
  const char* end = plain.data() + plain.size();
  uint32_t id = 0;
  const auto [stop, error] = std::from_chars(plain.data() + 2, end, id, 16);
  const bool is_id =
      stop == end && error == std::errc() && id >> 24 >= top_bytes.lowest && id >> 24 <= top_bytes.highest;
  return is_id ? fmt::format("0x{:08X}", id) : "";
}

Entry ReadEntry(const Fields& fields, const std::string& table, const TargetKey& key) {
  return {.table = table,
          .targets = ReadTargets(fields, key),
          // A sway adds no art, and so credits nobody.
          .credit = table == "sway" ? Credit() : ReadCredit(fields),
          .place = fields.PlaceOf(fields.table())};
}

std::set<std::string> ReadPalettes(const Fields& fields, std::string_view key) {
  constexpr TopBytes kPalette{4, 4};
  std::set<std::string> palettes;
  for (const DocumentValue& value : fields.OneOrMany(key)) {
    // Here the client takes only a small x.
    if (const std::string id = ReadDataId(value.text, kPalette);
        !id.empty() && value.text.find('X') == std::string::npos) {
      palettes.insert(id);
    } else {
      fields.Refuse("pack-value", value,
                    fmt::format("{} has {}; make it {}", key, value.Describe(), DescribeId(kPalette)));
    }
  }
  return palettes;
}

bool ReadDrawsOn(const Fields& fields) {
  return fields.Choice("draws_on", {"matching", "any", "none"}) != "none";
}

void Claims::Add(const Fields& fields, const Entry& entry) {
  for (const Target& target : entry.targets) {
    const auto hides = [&](const Claim& earlier) {
      const bool is_same_era = earlier.target.fingerprint == target.fingerprint;
      // The client takes the first entry that matches, but among skins the one that matches best.
      if (entry.table == "skin") return is_same_era && earlier.scope.empty() && entry.scope.empty();
      return (is_same_era || earlier.target.fingerprint.empty()) && ScopesMeet(earlier.scope, entry.scope);
    };
    std::vector<Claim>& claims = by_id_[target.id];
    const DocumentValue at{.line = target.line};
    if (const auto clash = std::ranges::find_if(claims, hides); clash != claims.end()) {
      const bool is_misordered = clash->target.fingerprint != target.fingerprint;
      fields.Refuse(
          "pack-duplicate", at,
          fmt::format("{} {} is already claimed at line {}; {}", entry.table, target.id, clash->target.line,
                      is_misordered ? "put the entry that has no fingerprint last" : "keep just one"));
      continue;
    }
    if (!entry.IsOfSecondForm() && !claims.empty() && claims[0].table != &fields.table()) {
      fields.Advise(
          "one-form", at,
          fmt::format("{} {} is also listed at line {}, with another fingerprint or palette, so the "
                      "first form's client refuses this pack; to serve that client too, list it once",
                      entry.table, target.id, claims[0].target.line));
    }
    claims.push_back({&fields.table(), target, entry.scope});
  }
}

}  // namespace kiln::art
