// What the passes of a scene share.
//
// The G-buffer's surfaces are four words of RGBA8, copied from the atlas: albedo and coverage; normal; metallic,
// roughness and specular; emission, and 1 for ground. The fourth bytes of the middle two words are the sprite's id,
// which is 0 for ground. Its positions are x, y, z and the emission's scale.

// A tile's width and height, and texels per unit of height.
uniform vec3 projection;
// The corner and size of what is in view, in screen texels.
uniform vec4 view;
// The least and greatest height in the scene.
uniform vec2 heights;

// The point at height z that lands on a place in the view.
vec3 ToGame(vec2 in_view, float z) {
  vec2 screen = in_view + view.xy;
  float across = screen.x / projection.x;
  float along = (screen.y + z * projection.z) / projection.y;
  return vec3(along + across, along - across, z);
}

// How far on the screen a move in the game goes.
vec2 OnScreen(vec3 move) {
  return 0.5 * projection.xy * vec2(move.x - move.y, move.x + move.y) - vec2(0, move.z * projection.z);
}

vec4 ToClip(vec2 in_view) { return vec4(2 * in_view / view.zw - 1, 0.5, 1); }

// All the points on a pixel lie along one ray, so their heights order them just as depth_key does. 0 is nothing.
float DepthOf(float z) { return (z - heights.x + 1) / (heights.y - heights.x + 2); }
