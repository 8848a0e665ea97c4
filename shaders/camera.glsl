// The camera of render/core/camera.h. The dashboard also compiles this file, as GLSL ES.

uniform mat4 world_to_clip;
uniform vec3 eye;
// The unit vector that points back along the view.
uniform vec3 to_viewer;

// Only a sheared camera has the rest. They let a shader work in exact texels, which a matrix would round.
// Screen space starts at the game's origin, and pixels start at the window's corner.
uniform vec2 tile_size;
uniform float px_per_unit;
// Half of a tile's size, in units of height.
uniform vec2 shear;
uniform vec2 window_corner;
uniform vec2 window_size;
uniform float base_height;
uniform float base_depth;
uniform float depth_span;

vec4 WorldToClip(vec3 point) { return world_to_clip * vec4(point, 1.0); }

vec2 GameToScreen(vec3 point) {
  return px_per_unit * vec2(shear.x * (point.x - point.y), shear.y * (point.x + point.y) - point.z);
}

// Returns the point at height z that lands on `screen`.
vec3 ScreenToGame(vec2 screen, float z) {
  float across = screen.x / tile_size.x;
  float along = (screen.y + z * px_per_unit) / tile_size.y;
  return vec3(along + across, along - across, z);
}

vec3 PixelToGame(vec2 pixel, float z) { return ScreenToGame(pixel + window_corner, z); }

// All the points on a pixel lie along one rising ray, so their heights order them.
float DepthOf(float z) { return base_depth + (z - base_height) / depth_span; }

vec4 PixelToClip(vec2 pixel, float depth) { return vec4(2.0 * pixel / window_size - 1.0, depth, 1.0); }
