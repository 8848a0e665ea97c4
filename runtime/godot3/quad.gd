# Draws the current frame of its hidden AnimatedSprite on a quad that faces the camera, with a depth for each texel.
tool
extends MeshInstance

const UNSHADED = preload("unshaded.shader")
const SHADED = preload("shaded.shader")
const BLENDED = preload("blended.shader")

# Whether Godot's lights shade it. If not, it shows Kiln's daylight or its finished pixel art.
export(bool) var shaded = false setget set_shaded
# A sheet is blended with what lies behind it, and is never shaded.
export(bool) var is_sheet = false
# The shader's uniforms that are the same for every frame.
export(Dictionary) var uniforms = {}
# For the page that a frame is cut from, the picture for each of the shader's samplers.
export(Dictionary) var pages = {}

var _material = ShaderMaterial.new()
var _shown = null

onready var player = $Player


func _ready():
	# The material is not a property, so that it is not saved with a scene that holds this node.
	VisualServer.instance_geometry_set_material_override(get_instance(), _material.get_rid())
	# Running late shows an animation in the same frame in which another node starts it.
	set_process_priority(1)
	set_shaded(shaded)


func _process(_delta):
	var texture = player.frames.get_frame(player.animation, player.frame)
	if texture != null and texture != _shown:
		_show_frame(texture)


func play(animation):
	$Player.play(animation)


func set_shaded(value):
	shaded = value
	_material.shader = BLENDED if is_sheet else (SHADED if shaded else UNSHADED)
	for uniform in uniforms:
		_material.set_shader_param(uniform, uniforms[uniform])
	_shown = null


func _show_frame(texture):
	_shown = texture
	var maps = pages[texture.atlas]
	for sampler in maps:
		_material.set_shader_param(sampler, maps[sampler])
	_material.set_shader_param("corner_on_page", texture.region.position)
	_material.set_shader_param("corner_from_anchor", player.offset + texture.margin.position)
	_material.set_shader_param("frame_size", texture.region.size)
