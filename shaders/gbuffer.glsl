// The coverage byte of a scene's G-buffer, whose layout render/scene/gbuffer.h gives.
const uint kEmpty = 0;
const uint kCovered = 1;
const uint kGlowing = 2;
