// Draws a sprite as Kiln lit it, with a depth for each texel.
shader_type spatial;
render_mode unshaded, skip_vertex_transform, cull_disabled;

#include "quad.gdshaderinc"

uniform sampler2D lit_map : source_color, hint_default_black, filter_nearest;

void fragment() {
	ivec2 texel = texel_on_page(in_frame);
	vec4 color = texelFetch(lit_map, texel, 0);
	if (color.a < 0.5) {
		discard;
	}
	ALBEDO = color.rgb;
	vec3 point = vec3(VERTEX.xy, anchor_z + nearness_of(texel, top_y));
	DEPTH = window_depth(PROJECTION_MATRIX, point, OUTPUT_IS_SRGB);
}
