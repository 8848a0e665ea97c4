// Every code that a problem can have. `./dev reference` writes docs/problems.md from this table.
#pragma once

#include <string>
#include <string_view>

namespace kiln {
namespace problem_table {

// The tables of the page, in its order.
enum Section {
  kInputError,
  kWarning,
  kRefusesPack,
  kDropsPackEntry,
  kPackAdvice,
  kPackCommand,
  kMachineFailure
};

struct Row {
  Section section;
  // One or more codes, with spaces between them. A code may be in several sections.
  std::string_view codes;
  // In Markdown.
  std::string_view meaning;
};

// Users' scripts match these codes, so never rename one.
inline constexpr Row kRows[] = {
    {kInputError, "missing-file", "A file does not exist"},
    {kInputError, "unreadable-file",
     "A file is a folder, cannot be read, is a Git LFS pointer, or needs `--root`"},
    {kInputError, "remote-file", "A reference is a URL"},
    {kInputError, "duplicate-output", "Two inputs or jobs would have the same output name"},
    {kInputError, "bad-name", "A name cannot be used as a file's name, or is taken"},
    {kInputError, "too-large", "The input exceeds a [limit](limits.md)"},
    {kInputError, "memory-cap time-cap", "The task needed more memory or time than it may have"},
    {kInputError, "unknown-job", "A batch refers to a job that it does not list"},
    {kInputError, "job-cycle", "A batch's jobs wait for each other"},
    {kInputError, "bad-json bad-toml", "The text does not parse"},
    {kInputError, "wrong-type missing-value bad-value out-of-range", "A value is not what its key needs"},
    {kInputError, "not-gltf bad-glb bad-model", "The file is not a model that Kiln reads, or it is damaged"},
    {kInputError, "unsupported-extension",
     "A model requires an extension that Kiln does not read, holds a colour only in one, or has a clip that "
     "changes something that Kiln cannot play"},
    {kInputError, "unsupported-feature",
     "An FBX or OBJ has [geometry, motion or colour](models.md#fbx) that Kiln does not read"},
    {kInputError, "no-picture", "A colour texture has no picture in a format that Kiln reads"},
    {kInputError, "bad-extension",
     "A checked model has an extension that is undeclared, misplaced or misused"},
    {kInputError, "no-uvs", "A checked model's material reads texture coordinates that its mesh lacks"},
    {kInputError, "bad-index", "An index names nothing"},
    {kInputError, "bad-hierarchy", "Nodes form a cycle or share a child"},
    {kInputError, "bad-accessor out-of-bounds",
     "Data has the wrong type or count, or lies outside its buffer"},
    {kInputError, "bad-data bad-picture",
     "Base64, compressed data, a picture or an Aseprite file does not decode, or a checked model's numbers "
     "break glTF's rules"},
    {kInputError, "bad-palette", "A palette is empty or damaged, or a banded scene has none"},
    {kInputError, "impossible-feature",
     "A feature of a world cannot hold, such as a lake below the sea or a road with no route"},
    {kInputError, "bad-heightmap",
     "An elevation file is damaged, has the wrong length, is in colour or an unknown format, holds only "
     "voids, or has a damaged `.aux.xml`. With no `quad_cm`, it may also have a coordinate system that is "
     "unknown, shears it, or could be degrees or metres."},
    {kInputError, "not-finite", "A position is NaN or infinite"},
    {kInputError,
     "unknown-node unknown-material unknown-clip unknown-variant unknown-sprite unknown-effect unknown-part "
     "unknown-palette unknown-shape unknown-layer unknown-tint",
     "A name matches nothing"},
    {kInputError, "unknown-selector", "A gallery's selector matches nothing"},
    {kInputError, "no-effect",
     "Keys of a catalogue have no effect, or an effect draws nothing that a sheet can hold"},
    {kInputError, "like-cycle", "Effects or palettes are based on each other, in a circle"},
    {kInputError, "curve-order", "A curve's keys go back in time"},
    {kInputError, "other-rig",
     "A borrowed clip or a garment has bones that cannot be matched with the model's"},
    {kInputError, "unused-tint", "A tint covers no texel of a sprite or its layers"},
    {kInputError, "empty-model nothing-visible",
     "There are no triangles, they cover no texel, or a picture is all backdrop"},
    {kInputError, "mixed-projections",
     "A scene's sprites or sheets were baked with different `--projection` or `--tile`"},
    {kInputError, "unknown-format",
     "`kiln check` was given a file of no format that it knows, or `kiln scene` one that is not yet baked"},
    {kInputError, "wrong-size", "A picture's size disagrees with its sprite's or its sheet's JSON"},
    {kInputError, "bad-alpha bad-normal back-above-front bad-emission bad-debris",
     "A sprite's map breaks [the format](sprites.md)"},
    {kInputError, "bad-twin bad-clips bad-layer",
     "A sprite's bare twin, a layer or a clip's step does not fit the sprites that it stands in for"},
    {kInputError, "bad-ground edge-mismatch",
     "A ground tile does not fill its cell, or a [Wang set](sprites.md#wang-tiles)'s edges differ. When "
     "baking, these are warnings."},
    {kInputError, "script-error", "A sheet script threw an error, or does not parse"},
    {kInputError, "script-limit", "A sheet script ran out of time or memory"},
    {kInputError, "unknown-sheet", "`--only` or a `// @vfx` line names no sheet"},
    {kInputError, "missing-sheet", "A scene, a `with` or a pair of rows lacks a sheet"},
    {kInputError, "not-square", "A sheet's frames turn, and are not square"},
    {kInputError, "absent-glow", "No pixel has a colour of `glow`. When packing, it is a warning."},
    {kInputError, "stale-index", "`vfx.json` differs from the sheets. A missing index is a warning."},
    {kInputError, "differs missing-capture extra-capture",
     "A capture [differs](diff.md) from the accepted one, or only one side has a file"},
    {kInputError, "bad-capture", "`kiln diff --update` cannot read a new picture or video"},
    {kInputError, "no-backdrop", "A picture to key has no flat backdrop"},
    {kInputError, "unknown-shot",
     "A town has no [magnet](town-file.md#magnets), or fixed shot, of that name"},
    {kInputError, "no-way", "No walkable ground leads to a waypoint"},
    {kInputError, "strict", "There were warnings, under `--strict`"},
    {kInputError, "request-refused", "The daemon turned the request down, as for an unknown job id"},

    {kWarning, "below-ground implausible-size far-from-origin",
     "The model probably needs `--fit` or `--scale`"},
    {kWarning, "not-triangles no-positions", "A part was skipped"},
    {kWarning, "no-uvs no-picture", "A texture was left out"},
    {kWarning, "out-of-range not-finite",
     "A material's factor was clamped, or an attribute's bad values were read as 0"},
    {kWarning, "unknown-node unknown-clip unknown-variant",
     "`--hide`, `--clip` or `--variant` matches only in other models of the job, `kiln vfx --hide` matches "
     "nothing, or a character has no clip for an action"},
    {kWarning, "other-rig", "A borrowed clip also moves nodes that the model lacks"},
    {kWarning, "unused-tint", "A tint that several sprites share covers no texel of one of them"},
    {kWarning, "nothing-vanishes", "`--bare` had nothing to leave out"},
    {kWarning, "absolute-path",
     "A `bake.json`, scene or character table gave one, and only its last name was used"},
    {kWarning, "drawn-opaque lost-material",
     "`kiln lods` met a material that is see-through, glows, or has pictures on several sets of UVs"},
    {kWarning, "one-variant", "`--variants` had one model of one scene"},
    {kWarning, "bad-value bad-accessor",
     "A value breaks glTF's rules or clashes with another, and the message says how it was read"},
    {kWarning, "unsupported-extension unsupported-feature",
     "A clip's change to a material's finer shading or emission was left out"},
    {kWarning,
     "missing-file unreadable-file remote-file bad-data bad-picture too-large unknown-material "
     "unsupported-feature",
     "`--skip-missing` left out a picture or an OBJ's material"},
    {kWarning, "missing-value", "A clip's channel names no node"},
    {kWarning, "duplicate-output",
     "Two names differ only in case, or a job of a batch replaced the files of one that it waited for"},
    {kWarning, "heights-clipped voids-filled",
     "A terrain source went outside the world's range, or had cells with no height"},
    {kWarning, "assumed-elevation", "A heightmap needed a range or a unit, and had none"},
    {kWarning, "unused-elevation", "A heightmap was given a range that it does not need"},
    {kWarning, "distorted-source",
     "An elevation file covers over twice the width that `quad_cm` gives, is not north up, or had its cells "
     "taken as square because their size on the ground is unknown"},
    {kWarning, "under-the-sea", "All of a heightmap lies below `sea_level_m`"},
    {kWarning, "bad-resolution", "The landscape's size divides badly into Unreal's components"},
    {kWarning, "no-facings", "A scene turns a sprite that has one facing"},
    {kWarning, "no-twin", "A scene sets `bare` on a sprite that has no bare twin"},
    {kWarning, "unused-marks", "A layer or a sprite is placed on characters that the scene's map lacks"},
    {kWarning, "no-effect",
     "A gallery left out a key that has no effect, or a layer or one of its keys does nothing"},
    {kWarning, "opaque-picture", "An effect's picture has no alpha, and seems to be drawn on black"},
    {kWarning, "mixed-projections", "An atlas has a sheet that was baked for none of its sprites' views"},
    {kWarning, "raw-color",
     "A sheet script, a pinned ramp or an outline used a colour that is not in the palette"},
    {kWarning, "touched-up", "An Aseprite file was edited since Kiln wrote it, and so was not replaced"},
    {kWarning, "guessed-frames",
     "A strip had no frame size, or the names in Aseprite's JSON could also fit its tags in a less likely "
     "way"},
    {kWarning, "frames-dropped", "A sheet's rate is too low to show every frame"},
    {kWarning, "uneven-numbers", "Numbered pictures skip or repeat a number"},
    {kWarning, "blank-sheet", "A sheet has no pixel that shows"},
    {kWarning, "ignored-option", "A flag or an options file has no bearing on what was asked for"},
    {kWarning, "already-cut key-in-subject",
     "A picture to key has a clear backdrop, or paint that lost its backdrop's hue"},
    {kWarning, "not-cut-out nothing-visible", "A town's painting is still on magenta, or is all clear"},
    {kWarning,
     "uncovered-paint doubled-paint clear-margin wrong-poses misplaced off-pitch past-the-edge not-walkable",
     "[A town's illusion breaks](town.md#checking)"},
    {kWarning, "cut-off", "A sheet is larger than the gallery's picture"},
    {kWarning, "empty-effect", "An effect has no layers or lights"},
    {kWarning, "remote-file not-checked",
     "A checked model names a URL or an absolute path, or has data that Kiln cannot check"},
    {kWarning, "duplicate-key unknown-key", "A key was overridden or ignored"},
    {kWarning, "too-many-problems", "The list was cut short"},

    {kRefusesPack, "pack-toml", "The manifest is missing, or is not TOML in UTF-8"},
    {kRefusesPack, "pack-format", "There is no `[pack]` with `format = 1`"},
    {kRefusesPack, "pack-value", "A value is missing, of the wrong type or out of range"},
    {kRefusesPack, "pack-target pack-duplicate",
     "An id, ground or texture is not a valid number, or two entries have it"},
    {kRefusesPack, "pack-credit", "An entry lacks its author, tool or license"},
    {kRefusesPack, "pack-path", "A path is missing or malformed, or it or a symbolic link leaves the folder"},
    {kRefusesPack, "pack-levels",
     "Levels are missing or out of order, or misuse `shadows_only` or `columns`"},
    {kRefusesPack, "pack-lighting", "A lighting key is unknown, misplaced or out of range"},
    {kRefusesPack, "pack-no-models", "Models are listed, but none of them can be read"},
    {kRefusesPack, "pack-damaged", "A packed file or one of its records is damaged"},
    {kRefusesPack, "pack-layout", "A packed file is of a layout or manifest format that Kiln does not know"},
    {kRefusesPack, "pack-too-large", "The pack would take 2 GiB or more"},

    {kDropsPackEntry, "wrong-case", "A name differs from its file's in letter case"},
    {kDropsPackEntry, "outside-pack", "A glTF names a file outside the pack"},
    {kDropsPackEntry, "unsupported-model",
     "A model is glTF that [the game does not read](pack-manifest.md#models)"},
    {kDropsPackEntry, "empty-material", "A material keeps the game's own picture, and adds nothing to it"},

    {kPackAdvice, "not-listable", "The pack has no `id` or `version`"},
    {kPackAdvice, "not-square not-tiling",
     "A ground picture will be stretched, or the step across its edge is greater than any within it"},
    {kPackAdvice, "not-normals", "A normal map's texels are not unit vectors that point out"},
    {kPackAdvice, "heavier-level empty-model",
     "A level has more triangles than the visible one before, or none"},
    {kPackAdvice, "far-from-origin",
     "The origin is off the model's footprint, or over about a third of its height from its foot"},
    {kPackAdvice, "uneven-views", "A picture of views does not divide into its tiles"},
    {kPackAdvice, "wrong-columns",
     "A picture of views has the shape or the gaps of another number of columns or views"},
    {kPackAdvice, "one-form",
     "[One form of the client](art-packs.md#two-forms-of-the-client) would refuse the pack, or draw less of "
     "it"},
    {kPackAdvice, "ignored-mesh unknown-clip",
     "A skin's file has a mesh that is not drawn, or lacks an animation that `clips` names"},
    {kPackAdvice, "not-views", "A level with `views` is not one quad with pictures"},
    {kPackAdvice, "ignored-transform", "A texture has `KHR_texture_transform`"},
    {kPackAdvice, "drawn-opaque", "A material is `BLEND`"},
    {kPackAdvice, "unused-file", "Nothing names a file. Readmes and licences are exempt."},

    {kPackCommand, "stale-pack", "`kiln pack --check` fails, because the packed file is out of date"},
    {kPackCommand, "surveyed-errors", "`kiln survey` warns that its page lists errors"},

    {kMachineFailure, "crash hang worker-lost",
     "The last of a task's four attempts crashed, hung or lost its worker"},
    {kMachineFailure, "store-failed", "The daemon's file store kept failing, so the job was ended"},
    {kMachineFailure, "disk-full no-device machine-failed",
     "The machine ran out of space, found no renderer, or met another error, such as a lost context"},
    {kMachineFailure, "timed-out", "The job did not finish within `kiln wait --timeout`"},
    {kMachineFailure, "service-failed",
     "The daemon did not answer or turned the caller away, a local run could not go on, or the files could "
     "not be delivered"},
};

constexpr bool HasCode(std::string_view code) {
  for (const Row& row : kRows) {
    for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
      end = row.codes.find(' ', start);
      if (row.codes.substr(start, end - start) == code) return true;
    }
  }
  return false;
}

// This has no definition. Its name is the compiler's message for an unknown code.
void AddThisCodeToTheTable();

}  // namespace problem_table

// A code from the table. It is written as a string literal, and one that the table lacks does not compile.
class ProblemCode {
 public:
  // NOLINTBEGIN(google-explicit-constructor): so that a code is written and stored as plain text.
  consteval ProblemCode(const char* name) : name_(name) {
    if (!problem_table::HasCode(name)) problem_table::AddThisCodeToTheTable();
  }
  operator std::string() const { return name_; }
  // NOLINTEND(google-explicit-constructor)

  bool operator==(std::string_view name) const { return name == name_; }

 private:
  const char* name_;
};

}  // namespace kiln
