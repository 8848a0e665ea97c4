# Godot pairs an animation with its "_normal" twin when it is added or renamed, but not when it is loaded from a file.
# This script renames each one there and back, so that the normal maps work in any AnimatedSprite.
tool
extends SpriteFrames


func _init():
	for animation in get_animation_names():
		if has_animation(animation + "_normal"):
			rename_animation(animation, animation + "_pairing")
			rename_animation(animation + "_pairing", animation)
