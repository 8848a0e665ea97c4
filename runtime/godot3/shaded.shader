// Gives Godot's lights a sprite's surface, with a depth for each texel.
shader_type spatial;
render_mode skip_vertex_transform, cull_disabled;

#include "quad.shaderinc"

uniform sampler2D lit_map : hint_black;
uniform sampler2D albedo_map : hint_black;
uniform sampler2D screen_normal_map : hint_black;
uniform sampler2D material_map : hint_black;
uniform sampler2D emissive_map : hint_black;
uniform float emissive_scale;

void fragment() {
	ivec2 texel = texel_on_page(in_frame);
	if (fetch(lit_map, texel).a < 0.5) {
		discard;
	}
	vec3 surface = fetch(material_map, texel).rgb;
	ALBEDO = to_linear(fetch(albedo_map, texel).rgb);
	NORMAL = normalize(fetch(screen_normal_map, texel).xyz * 2.0 - 1.0);
	METALLIC = surface.r;
	ROUGHNESS = surface.g;
	SPECULAR = surface.b;
	EMISSION = to_linear(fetch(emissive_map, texel).rgb) * emissive_scale;
	DEPTH = window_depth(PROJECTION_MATRIX, vec3(VERTEX.xy, anchor_z + nearness_of(texel, top_y)));
}
