// What a scene adds to physical shading: contact shadows, outlines and halos. This file is also GLSL ES, for the web runtime.

// Shadow rays start this many texels off a surface, and pass what is at most kShadowBias texels higher.
const float kProbeLift = 1.6;
const float kShadowBias = 0.75;
// A contact shadow hides this much of the sky at the ground, and fades at this rate with height.
const float kContactStrength = 0.75;
const float kContactFade = 1.6;
const float kContactCeiling = 0.9;
// Two sprites are flush if they are this many texels apart at most, with at least this cosine between their normals.
const float kFlushTexels = 2.0;
const float kFlushCosine = 0.4;
// A sprite that is less than this many texels in front of another still counts as level with it.
const float kLevelTexels = 0.01;
// Other edges start to show at a drop of 1 / this, in tiles, and are whole at twice that.
const float kEdgePerDrop = 5.0;
// A lamp's halo ends at half of its range, with a bright core, and fades at this rate as the lamp goes behind something.
const float kHaloExtent = 4.0;
const vec2 kHaloFalloff = vec2(4, 1000);
const float kHaloHiding = 2.5;

// Returns the share of the sky that a point at height z sees, if `hidden` of it is hidden from the ground beneath.
float SkyOverContact(float hidden, float z) {
  return 1.0 - kContactStrength * hidden * clamp(1.0 - kContactFade * z, 0.0, 1.0);
}

// Returns how strong an edge a pixel has against one that is `drop` tiles behind it, from 0 to 1. Against the ground, its
// own sprite or a copy of that, an edge takes a long drop. Another sprite need only lie behind, unless it carries the
// surface on, as a gate does a wall. The ground's id is 0, and `cosine` is that between the two normals.
float EdgeStrength(float drop, float texels_per_tile, uint id, uint other_id, float cosine) {
  bool is_other_sprite = id != 0u && other_id != 0u && other_id != id;
  float texels = drop * texels_per_tile;
  bool is_flush = texels < kFlushTexels && cosine > kFlushCosine;
  return is_other_sprite && texels > -kLevelTexels && !is_flush ? 1.0 : clamp(drop * kEdgePerDrop - 1.0, 0.0, 1.0);
}

// Returns the share of a lamp's light that glows in the air before a pixel. On the screen, the pixel is `aside` tiles from
// the lamp. If it is `covered`, the lamp is `lead` tiles nearer to the viewer than its surface.
float HaloShare(vec2 aside, float range, float glow, bool covered, float lead) {
  float aside2 = dot(aside, aside);
  float per_range2 = 1.0 / (range * range);
  float fade = max(1.0 - kHaloExtent * aside2 * per_range2, 0.0);
  float seen = covered ? clamp(1.0 + kHaloHiding * lead, 0.0, 1.0) : 1.0;
  return glow * seen * fade * fade / (kHaloFalloff.x + kHaloFalloff.y * aside2 * per_range2);
}
