// Draws a sprite as Kiln lit it, with a depth for each texel.
shader_type spatial;
render_mode unshaded, skip_vertex_transform, cull_disabled;

#include "quad.shaderinc"

uniform sampler2D lit_map : hint_black;

void fragment() {
	ivec2 texel = texel_on_page(in_frame);
	vec4 color = fetch(lit_map, texel);
	if (color.a < 0.5) {
		discard;
	}
	ALBEDO = to_linear(color.rgb);
	DEPTH = window_depth(PROJECTION_MATRIX, vec3(VERTEX.xy, anchor_z + nearness_of(texel, top_y)));
}
