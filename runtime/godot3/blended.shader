// Blends a sheet over whatever lies behind its plane.
shader_type spatial;
render_mode unshaded, skip_vertex_transform, cull_disabled;

#include "quad.shaderinc"

uniform sampler2D lit_map : hint_black;

void fragment() {
	ivec2 texel = texel_on_page(in_frame);
	vec4 color = fetch(lit_map, texel);
	ALBEDO = to_linear(color.rgb);
	ALPHA = color.a;
	DEPTH = window_depth(PROJECTION_MATRIX, vec3(VERTEX.xy, anchor_z + nearness_of(texel, top_y)));
}
