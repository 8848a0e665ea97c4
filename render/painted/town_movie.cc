#include "render/painted/town_movie.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <map>
#include <numeric>

#include "image/color.h"
#include "render/core/mesh.h"
#include "render/painted/figure.h"
#include "render/painted/framing.h"
#include "render/painted/moving_shadows.h"
#include "render/painted/rig.h"
#include "shaders/uniforms.h"

namespace kiln::painted {
namespace {

// The terrain is culled in strips of this many columns.
constexpr int kStripColumns = 8;
constexpr glm::vec3 kProxyColor(1, 0.93, 0.62);

// These are the bindings of shaders/painted.frag.
enum TextureUnit { kPaintingUnit, kShadowsUnit };
constexpr gl::Filtering kBilinear{{.wrap_u = Wrap::kClamp, .wrap_v = Wrap::kClamp, .mipmapped = false}};

// The camera drifts nearer and further, so levels are blended, and a little on the sharp side.
gl::Filtering Trilinear(Wrap wrap) { return {{wrap, wrap}, /*trilinear=*/true, /*level_bias=*/-0.6F}; }

gl::Pipeline OpaquePipeline(std::vector<std::string> defines = {}, gl::Cull cull = gl::Cull::kNone) {
  return {.shader = {"painted", "painted", std::move(defines)},
          .depth_test = gl::DepthTest::kGreaterOrEqual,
          .cull = cull};
}

gl::Pipeline BlendedPipeline(gl::Blend blend, std::vector<std::string> defines = {}) {
  gl::Pipeline pipeline = OpaquePipeline(std::move(defines));
  pipeline.writes_depth = false;
  pipeline.blend = blend;
  return pipeline;
}

// A piece that moves, and so is made anew for each frame.
struct Mover {
  Piece piece;
  bool casts_shadow;
};

double RevealAt(const TownMovieOptions& options, double seconds) {
  const std::vector<double>& keys = options.reveal;
  if (keys.empty()) return 0;
  const double share =
      (seconds - options.start_seconds) / std::max(options.end_seconds - options.start_seconds, 1e-9);
  const double along = std::clamp(share, 0.0, 1.0) * static_cast<double>(keys.size() - 1);
  return glm::mix(keys[std::floor(along)], keys[std::ceil(along)],
                  glm::smoothstep(0.0, 1.0, glm::fract(along)));
}

gl::Blend BlendOf(const Card& card) {
  if (card.blend == Blend::kHaze) return gl::Blend::kOver;
  return card.blend == Blend::kAdd ? gl::Blend::kAddWhereCovered : gl::Blend::kMultiply;
}

DrawableMesh Upload(const Piece& piece, const std::vector<uint32_t>& indices) {
  return {piece.name, {.indices = indices, .positions = piece.positions, .uvs = {piece.uvs}}};
}

// Returns the meshes' indices in the order of their middles along a direction.
std::vector<size_t> SortedAlong(std::span<const DrawableMesh> meshes, const glm::vec3& direction) {
  std::vector<size_t> order(meshes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) {
    return glm::dot(glm::vec3(meshes[i].bounds().low + meshes[i].bounds().high), direction);
  });
  return order;
}

class TownMovie : public Movie {
 public:
  TownMovie(gl::Device& device, const Set& set, Image ground_map, const Journey& journey,
            TownMovieOptions options, const Screen& screen)
      : device_(device),
        set_(set),
        town_(set.town),
        journey_(journey),
        options_(std::move(options)),
        screen_(screen),
        shadows_(StillShadows(set)),
        ground_(UploadGround(std::move(ground_map))),
        terrain_(Upload(set.terrain, set.terrain.triangles)) {
    if (set.town.traveller.painting != kNoPicture) figure_.emplace(set.town);
    if (options_.shot != nullptr) standing_ = journey.Near(options_.shot->at);
    terrain_.AddTexture(kPaintingUnit, ground_, Trilinear(Wrap::kClamp));
    terrain_.AddTexture(kShadowsUnit, shadows_.texture(), kBilinear);
    for (const Proxy& proxy : set.proxies) proxies_.push_back(MeshOf(proxy.piece));
    for (const Piece& row : set.scenery) scenery_.push_back(MeshOf(row));
    for (const Piece& water : set.waters) waters_.push_back(MeshOf(ExposedWater(water, set)));
    for (const Piece& card : set.cards) cards_.push_back(MeshOf(card, kBilinear));
  }

  const gl::Texture& Draw(int frame) override {
    const double seconds = frame / screen_.fps;
    const Shot shot =
        standing_ ? ShotOf(*options_.shot, town_.rig, journey_) : FollowedAt(seconds, town_, journey_);
    const double reveal = RevealAt(options_, seconds);
    std::vector<Mover> movers;
    if (figure_) movers.push_back({figure_->At(standing_ ? *standing_ : journey_.At(seconds)), true});
    for (const Rotor& rotor : set_.rotors) movers.push_back({rotor.At(seconds), rotor.casts_shadow});
    MoveShadows(movers);
    camera_ = CameraOf(town_.rig, shot, 1.0 * screen_.size.x / screen_.size.y, reveal).Uniforms();
    const glm::vec4 sky = screen_.transparent ? glm::vec4(0) : glm::vec4(DecodeLinear(town_.sky), 1);
    gl::Pass pass(device_, {.colors = {&samples_}, .depth = &depths_, .clear_color = sky, .clear_depth = 0});
    DrawOpaque(pass, movers, seconds, reveal);
    if (reveal > 0) DrawProxyOutlines(pass, static_cast<float>(glm::smoothstep(0.0, 0.2, reveal)));
    DrawCards(pass);
    pass.Resolve(picture_);
    return picture_;
  }

 private:
  gl::Texture UploadGround(Image map) const {
    if (town_.sun) DarkenGround(map, shadows_.still(), *town_.sun);
    return {"ground map", BuildMipmaps(std::move(map), TextureUse::kColor), false};
  }

  const gl::Texture& TextureOf(const std::shared_ptr<const Image>& picture) {
    const auto [entry, is_new] = textures_.try_emplace(picture);
    if (is_new) entry->second = gl::Texture("painting", BuildMipmaps(*picture, TextureUse::kCutOut), false);
    return entry->second;
  }

  DrawableMesh MeshOf(const Piece& piece, const std::optional<gl::Filtering>& filtering = std::nullopt) {
    DrawableMesh mesh = Upload(piece, piece.triangles);
    // The shader does the mirroring.
    mesh.AddTexture(
        kPaintingUnit, TextureOf(piece.picture),
        filtering.value_or(Trilinear(piece.wrap == Wrap::kRepeat ? Wrap::kRepeat : Wrap::kClamp)));
    return mesh;
  }

  // Returns whether a box may reach into the picture.
  bool IsSeen(const Box& box) const {
    glm::vec4 most_inside(-1);
    for (const glm::vec3& corner : CornersOf(box)) {
      const glm::vec4 clip = camera_.world_to_clip * glm::vec4(corner, 1);
      most_inside = glm::max(most_inside, clip.w + glm::vec4(clip.x, -clip.x, clip.y, -clip.y));
    }
    return std::min({most_inside.x, most_inside.y, most_inside.z, most_inside.w}) >= 0;
  }

  void DrawIfSeen(const gl::Pass& pass, const DrawableMesh& mesh) const {
    if (IsSeen(mesh.bounds())) mesh.Draw(pass);
  }

  void MoveShadows(std::span<const Mover> movers) {
    std::vector<ShadowPatch> patches;
    for (const Mover& mover : movers) {
      if (mover.casts_shadow) patches.push_back(ShadowOf(mover.piece, set_));
    }
    shadows_.Set(patches);
  }

  // Draws all but the cards, roughly from front to back, so that little is shaded twice.
  void DrawOpaque(gl::Pass& pass, std::span<const Mover> movers, double seconds, double reveal) {
    const gl::Pipeline cut_out = OpaquePipeline({"CUT_OUT"});
    pass.Use(cut_out, camera_, PaintedUniforms());
    for (const Mover& mover : movers) DrawIfSeen(pass, MeshOf(mover.piece));
    for (const size_t i : SortedAlong(proxies_, -camera_.to_viewer)) {
      if (!IsSeen(proxies_[i].bounds())) continue;
      // Off the axis, a solid's back would show beside its front as a ghost of the same paint.
      reveal > 0 ? proxies_[i].Draw(pass) : proxies_[i].Draw(pass, 0, set_.proxies[i].front_triangles);
    }
    DrawTerrain(pass);
    pass.Use(cut_out, camera_, PaintedUniforms());
    for (const DrawableMesh& row : scenery_) DrawIfSeen(pass, row);
    DrawWaters(pass, seconds);
  }

  void DrawTerrain(gl::Pass& pass) const {
    const gl::Pipeline plain = OpaquePipeline({}, gl::Cull::kBack);
    const gl::Pipeline shadowed = OpaquePipeline({"SHADOWED"}, gl::Cull::kBack);
    const PaintedUniforms uniforms{.shadow_color = DecodeLinear(town_.sun.value_or(Sun()).shadow),
                                   .tint = glm::vec4(1)};
    const Heights& heights = set_.heights;
    const glm::ivec2 cells = town_.terrain.segments;
    for (int first = 0; first < cells.x; first += kStripColumns) {
      const int last = std::min(first + kStripColumns, cells.x);
      const glm::dvec2 low = heights.PlaceOf(first, 0);
      const glm::dvec2 high = heights.PlaceOf(last, cells.y);
      if (!IsSeen({{low.x, heights.lowest(), low.y}, {high.x, heights.highest(), high.y}})) continue;
      pass.Use(shadows_.Overlap(1.0 * first / cells.x, 1.0 * last / cells.x) ? shadowed : plain, camera_,
               uniforms);
      terrain_.Draw(pass, 2 * cells.y * first, 2 * cells.y * (last - first));
    }
  }

  void DrawWaters(gl::Pass& pass, double seconds) const {
    for (size_t i = 0; i < waters_.size(); ++i) {
      const Water& water = town_.waters[i];
      const Image& tile = *set_.waters[i].picture;
      const glm::dvec2 tiles =
          water.drift * seconds / water.repeat * glm::dvec2(1, 1.0 * tile.width / tile.height);
      pass.Use(OpaquePipeline(), camera_,
               PaintedUniforms{.tint = {DecodeLinear(water.color), 1}, .uv_offset = glm::fract(-tiles)});
      DrawIfSeen(pass, waters_[i]);
    }
  }

  void DrawCards(gl::Pass& pass) const {
    for (const size_t i : SortedAlong(cards_, camera_.to_viewer)) {
      const Card& card = town_.cards[i];
      pass.Use(
          BlendedPipeline(BlendOf(card), {"CARD"}), camera_,
          PaintedUniforms{.tint = glm::vec4(DecodeLinear(card.color), 1) * static_cast<float>(card.opacity)});
      DrawIfSeen(pass, cards_[i]);
    }
  }

  // Draws a veil over what was cut away from each proxy, and a line round each face.
  void DrawProxyOutlines(gl::Pass& pass, float strength) {
    gl::Pipeline pipeline = BlendedPipeline(gl::Blend::kOver);
    pass.Bind(kPaintingUnit, TextureOf(white_), kBilinear);
    const auto draw = [&](const Piece& piece, bool lines, float alpha) {
      // The lines come a little nearer, and the veil goes behind the paint.
      CameraUniforms camera = camera_;
      camera.world_to_clip[3].z *= lines ? 1.0005F : 0.9999F;
      pipeline.draws_lines = lines;
      pass.Use(pipeline, camera, PaintedUniforms{.tint = glm::vec4(kProxyColor, 1) * alpha * strength});
      Upload(piece, lines ? piece.edges : piece.triangles).Draw(pass);
    };
    for (size_t i = 0; i < proxies_.size(); ++i) {
      if (!IsSeen(proxies_[i].bounds())) continue;
      const bool is_prop = town_.structures[i].is_prop;
      if (!is_prop) draw(set_.proxies[i].piece, /*lines=*/false, 0.09F);
      draw(set_.proxies[i].piece, /*lines=*/true, is_prop ? 0.3F : 0.85F);
    }
  }

  gl::Device& device_;
  const Set& set_;
  const Town& town_;
  const Journey& journey_;
  TownMovieOptions options_;
  Screen screen_;
  std::optional<Figure> figure_;
  std::optional<Stance> standing_;
  MovingShadows shadows_;
  gl::Texture ground_;
  DrawableMesh terrain_;
  std::map<std::shared_ptr<const Image>, gl::Texture> textures_;
  std::shared_ptr<const Image> white_ = PictureOfColor({255, 255, 255, 255});
  std::vector<DrawableMesh> proxies_;
  std::vector<DrawableMesh> scenery_;
  std::vector<DrawableMesh> waters_;
  std::vector<DrawableMesh> cards_;
  gl::Texture samples_ = gl::Texture::Multisampled("town samples", gl::Format::kRgba8, screen_.size);
  gl::Texture depths_ = gl::Texture::Multisampled("town depths", gl::Format::kDepth, screen_.size);
  gl::Texture picture_{"town", gl::Format::kRgba8, screen_.size};
  CameraUniforms camera_;
};

}  // namespace

std::unique_ptr<Movie> NewTownMovie(gl::Device& device, const Set& set, Image ground_map,
                                    const Journey& journey, const TownMovieOptions& options,
                                    const Screen& screen) {
  return std::make_unique<TownMovie>(device, set, std::move(ground_map), journey, options, screen);
}

}  // namespace kiln::painted
