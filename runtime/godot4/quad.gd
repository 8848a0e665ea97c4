@tool
extends MeshInstance3D
## Draws the current frame of its hidden AnimatedSprite2D on a quad that faces the camera, with a depth for each texel.

const UNSHADED = preload("unshaded.gdshader")
const SHADED = preload("shaded.gdshader")
const BLENDED = preload("blended.gdshader")

## Whether Godot's lights shade it. If not, it shows Kiln's daylight or its finished pixel art.
@export var shaded := false:
	set(value):
		shaded = value
		_choose_shader()
## A sheet is blended with what lies behind it, and is never shaded.
@export var is_sheet := false
## The shader's uniforms that are the same for every frame.
@export var uniforms := {}
## For the page that a frame is cut from, the picture for each of the shader's samplers.
@export var pages := {}

var _material := ShaderMaterial.new()
var _shown: AtlasTexture

@onready var player: AnimatedSprite2D = $Player


func _ready() -> void:
	# The material is not a property, so that it is not saved with a scene that holds this node.
	RenderingServer.instance_geometry_set_material_override(get_instance(), _material.get_rid())
	# Running late shows the frame that the player has just moved on to.
	process_priority = 1
	_choose_shader()


func _process(_delta: float) -> void:
	var texture := player.sprite_frames.get_frame_texture(player.animation, player.frame) as AtlasTexture
	if texture != null and texture != _shown:
		_show_frame(texture)


func play(animation: StringName) -> void:
	$Player.play(animation)


func _choose_shader() -> void:
	_material.shader = BLENDED if is_sheet else (SHADED if shaded else UNSHADED)
	for uniform in uniforms:
		_material.set_shader_parameter(uniform, uniforms[uniform])
	_shown = null


func _show_frame(texture: AtlasTexture) -> void:
	_shown = texture
	var maps: Dictionary = pages[(texture.atlas as CanvasTexture).diffuse_texture]
	for sampler in maps:
		_material.set_shader_parameter(sampler, maps[sampler])
	_material.set_shader_parameter("corner_on_page", texture.region.position)
	_material.set_shader_parameter("corner_from_anchor", player.offset + texture.margin.position)
	_material.set_shader_parameter("frame_size", texture.region.size)
