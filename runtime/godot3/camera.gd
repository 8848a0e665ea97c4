# An orthogonal camera that draws each texel as a square of whole pixels, whatever the size of the window.
extends Camera

# The pixels along each side of a texel.
export(int, 1, 64) var zoom = 2
export(float) var texels_per_unit = 1.0


func _process(_delta):
	var pixels = get_viewport().get_visible_rect().size
	var pixel_size = 1.0 / (zoom * texels_per_unit)
	size = pixels.y * pixel_size
	# The middle of an odd number of pixels is not an edge between two.
	h_offset = fmod(pixels.x, 2.0) * pixel_size / 2.0
	v_offset = -fmod(pixels.y, 2.0) * pixel_size / 2.0
