# Stages each shot of shots.json in turn, and writes its picture, and what its first node showed in each frame.
extends SceneTree


func _initialize():
	var file = File.new()
	file.open("res://shots.json", File.READ)
	var shown = []
	for shot in parse_json(file.get_as_text()):
		var viewport = new_viewport(shot.size)
		var nodes = []
		for entry in shot.nodes:
			nodes.append(new_node(entry))
			(nodes[entry.parent] if entry.has("parent") else viewport).add_child(nodes.back())
		# Half floats would not give 2D colours back exactly.
		viewport.hdr = nodes[0] is Spatial
		root.add_child(viewport)
		var regions = []
		for _frame in range(shot.frames):
			yield(VisualServer, "frame_post_draw")
			if nodes[0] is AnimatedSprite:
				regions.append(region_of(nodes[0]))
		var picture = viewport.get_texture().get_data()
		picture.convert(Image.FORMAT_RGBA8)
		picture.save_png("res://shots/%d.png" % shown.size())
		shown.append(regions)
		viewport.queue_free()
	file.open("res://shots/shown.json", File.WRITE)
	file.store_string(to_json(shown))
	file.close()
	quit()


func new_viewport(size):
	var viewport = Viewport.new()
	viewport.size = Vector2(size[0], size[1])
	viewport.own_world = true
	viewport.transparent_bg = true
	viewport.render_target_v_flip = true
	viewport.render_target_update_mode = Viewport.UPDATE_ALWAYS
	return viewport


# Each key of `set` is a property, or a child's name and its property. Each value is in the syntax of Godot's files.
func new_node(entry):
	var node = load(entry.node).instance() if entry.node.begins_with("res://") else ClassDB.instance(entry.node)
	for key in entry.set:
		var owner = node.get_node(key.get_base_dir()) if "/" in key else node
		var value = entry.set[key]
		owner.set(key.get_file(), load(value) if value.begins_with("res://") else str2var(value))
	return node


func region_of(sprite):
	var texture = sprite.frames.get_frame(sprite.animation, sprite.frame)
	return [texture.atlas.resource_path.get_file(), texture.region.position.x, texture.region.position.y]
