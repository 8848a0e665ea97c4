// The layout of a lamp's shadow map. Its rows are lines from the lamp to the sides of a square about it: right, left,
// bottom and top. Its columns, or bins, are steepnesses. Each texel is how far the ray gets towards that side.
// This file is also C++: see render/core/glsl.h.

const int kLinesPerSide = 256;
const int kBins = 512;
// This keeps the steepest ray within the last line or bin.
const float kShortOfEnd = 0.01f;

// Both arguments are in texels.
int BinOf(float rise, float run) { return int((rise / (abs(rise) + 0.5f * run) + 1.0f) * (0.5f * kBins - kShortOfEnd)); }

// Returns how far one of a side's lines moves across for each texel that it moves towards the side.
float SlopeOf(int line) { return (float(line) + 0.5f) / (0.5f * kLinesPerSide) - 1.0f; }

// Returns whether a solid, given in texels from the lamp, comes within about the lamp's size.
bool IsNearLamp(float x, float y, float back, float front, float clearance) {
  float rise = clamp(-0.5f * y, back, front);
  return length(vec3(x, y + rise, rise)) <= clearance;
}
