// Gives Godot's lights a sprite's surface, with a depth for each texel.
shader_type spatial;
render_mode skip_vertex_transform, cull_disabled;

#include "quad.gdshaderinc"

uniform sampler2D lit_map : source_color, hint_default_black, filter_nearest;
uniform sampler2D albedo_map : source_color, hint_default_black, filter_nearest;
uniform sampler2D screen_normal_map : hint_default_black, filter_nearest;
uniform sampler2D material_map : hint_default_black, filter_nearest;
uniform sampler2D emissive_map : source_color, hint_default_black, filter_nearest;
uniform float emissive_scale;

void fragment() {
	ivec2 texel = texel_on_page(in_frame);
	if (texelFetch(lit_map, texel, 0).a < 0.5) {
		discard;
	}
	vec3 surface = texelFetch(material_map, texel, 0).rgb;
	ALBEDO = texelFetch(albedo_map, texel, 0).rgb;
	NORMAL = normalize(texelFetch(screen_normal_map, texel, 0).xyz * 2.0 - 1.0);
	METALLIC = surface.r;
	ROUGHNESS = surface.g;
	SPECULAR = surface.b;
	// The OpenGL renderer takes emission as sRGB, and would decode the scale too.
	EMISSION = texelFetch(emissive_map, texel, 0).rgb * (OUTPUT_IS_SRGB ? pow(emissive_scale, 1.0 / 2.2) : emissive_scale);
	LIGHT_VERTEX = vec3(VERTEX.xy, anchor_z + nearness_of(texel, top_y));
	DEPTH = window_depth(PROJECTION_MATRIX, LIGHT_VERTEX, OUTPUT_IS_SRGB);
}
