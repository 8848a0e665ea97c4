// Places a frame's quad, and works out the depth of each of its texels. Screen places are in texels from the anchor,
// with y down. Nearness is the distance towards the camera from the anchor, in tiles.

uniform vec2 corner_on_page;
uniform vec2 corner_from_anchor;
uniform vec2 frame_size;
uniform float texels_per_unit;
// Heights or depths, as 256 * red + green.
uniform sampler2D level_map : hint_default_black, filter_nearest;
// A texel's nearness is the sum of a constant, a multiple of its level, and a multiple of its y. That last multiple
// is the first of `slopes` above the anchor, and the second below it.
uniform float nearness;
uniform float nearness_per_level;
uniform vec2 slopes;

varying vec2 in_frame;
varying float anchor_z;
varying float top_y;

void vertex() {
	// The anchor moves to the nearest corner of a texel, so that all sprites share one grid.
	vec2 anchor = (mat3(VIEW_MATRIX) * MODEL_MATRIX[3].xyz).xy * texels_per_unit;
	vec2 snap = (floor(anchor + 0.5) - anchor) * vec2(1.0, -1.0);
	vec3 origin = MODELVIEW_MATRIX[3].xyz;
	in_frame = UV * frame_size;
	anchor_z = origin.z;
	top_y = corner_from_anchor.y + snap.y;
	vec2 place = corner_from_anchor + snap + in_frame;
	VERTEX = origin + vec3(place * vec2(1.0, -1.0) / texels_per_unit, 0.0);
	NORMAL = vec3(0.0, 0.0, 1.0);
}

// With multisampling, a pixel on the quad's edge may lie outside the frame.
ivec2 texel_on_page(vec2 place) {
	return ivec2(corner_on_page + clamp(place, vec2(0.5), frame_size - 0.5));
}

float nearness_of(ivec2 texel, float top) {
	float level = dot(texelFetch(level_map, texel, 0).rg, vec2(256.0, 1.0)) / 257.0;
	float y = top + float(texel.y) - corner_on_page.y + 0.5;
	return nearness + level * nearness_per_level + y * (y < 0.0 ? slopes.x : slopes.y);
}

// OpenGL's depths run from -1 to 1, and the other renderers' from 0 to 1. Only OpenGL has OUTPUT_IS_SRGB.
float window_depth(mat4 projection, vec3 point, bool is_opengl) {
	vec4 clip = projection * vec4(point, 1.0);
	return is_opengl ? clip.z / clip.w * 0.5 + 0.5 : clip.z / clip.w;
}
