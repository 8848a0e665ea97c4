// The toon stage draws light or, with DEPTHS, each pixel's depth. Both are premultiplied, and blend alike.

vec4 Output(vec4 light, float presence, float depth) {
#ifdef DEPTHS
  return vec4(vec3(depth), 1) * presence;
#else
  return light;
#endif
}
