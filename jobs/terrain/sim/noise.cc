#include "jobs/terrain/sim/noise.h"

#include <vector>

// Highway compiles this file once for each instruction set.
// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "jobs/terrain/sim/noise.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace kiln::terrain::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Returns one lattice corner's contribution: a random gradient that fades with distance.
template <typename D, typename Hash>
HWY_INLINE hn::Vec<D> Corner(D d, Hash hash, hn::Vec<D> x, hn::Vec<D> y) {
  const hn::RebindToUnsigned<D> du;
  const hn::RebindToSigned<D> di;
  hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<15>(hash)), hn::Set(du, 0x2C1B3C6DU));
  hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<13>(hash)), hn::Set(du, 0x297A2D39U));
  const auto slope_x = hn::ConvertTo(d, hn::BitCast(di, hash));
  const auto slope_y = hn::ConvertTo(d, hn::BitCast(di, hn::ShiftLeft<12>(hash)));
  auto fade = hn::Max(hn::Set(d, 0.5F) - x * x - y * y, hn::Zero(d));
  fade = fade * fade;
  return fade * fade * (slope_x * x + slope_y * y);
}

// Perlin's simplex noise (2001) in two dimensions. Its triangles leave no creases along the axes.
template <typename D>
HWY_INLINE hn::Vec<D> Simplex(D d, uint32_t seed, hn::Vec<D> x, hn::Vec<D> y) {
  constexpr float kSkew = 0.36602540F;
  constexpr float kUnskew = 0.21132487F;
  const hn::RebindToUnsigned<D> du;
  const hn::RebindToSigned<D> di;
  const auto skew = (x + y) * hn::Set(d, kSkew);
  const auto column = hn::Floor(x + skew);
  const auto row = hn::Floor(y + skew);
  const auto unskew = (column + row) * hn::Set(d, kUnskew);
  x = x - column + unskew;
  y = y - row + unskew;

  const auto per_column = hn::Set(du, 0x9E3779B1U);
  const auto per_row = hn::Set(du, 0x85EBCA77U);
  const auto hash = hn::Mul(hn::BitCast(du, hn::ConvertTo(di, column)), per_column) +
                    hn::Mul(hn::BitCast(du, hn::ConvertTo(di, row)), per_row) + hn::Set(du, seed);
  const auto upper = hn::Gt(x, y);
  const auto stay = hn::Set(d, kUnskew);
  const auto cross = hn::Set(d, kUnskew - 1);
  const auto far = hn::Set(d, 2 * kUnskew - 1);
  return Corner(d, hash, x, y) + Corner(d, hash + per_column + per_row, x + far, y + far) +
         Corner(d, hash + hn::IfThenElse(hn::RebindMask(du, upper), per_column, per_row),
                x + hn::IfThenElse(upper, cross, stay), y + hn::IfThenElse(upper, stay, cross));
}

// Adds one octave to as many whole vectors as fit from `begin`, and returns where it stopped.
template <typename D>
size_t AddOctave(D d, const Random& random, float cosine, float sine, float height, const float* x,
                 const float* y, std::span<float> out, size_t begin) {
  // The gradients are 32-bit integers, and the rest brings the result to about ±1.
  const auto scale = hn::Set(d, height * 110 * 0x1p-31F);
  size_t i = begin;
  for (; i + hn::Lanes(d) <= out.size(); i += hn::Lanes(d)) {
    const auto along = hn::LoadU(d, x + i);
    const auto down = hn::LoadU(d, y + i);
    // The offsets stay small: a large one would eat the coordinates' precision and print a grid.
    const auto value =
        Simplex(d, static_cast<uint32_t>(random.Bits()),
                along * hn::Set(d, cosine) - down * hn::Set(d, sine) + hn::Set(d, random.First()),
                along * hn::Set(d, sine) + down * hn::Set(d, cosine) + hn::Set(d, random.Second()));
    hn::StoreU(hn::LoadU(d, &out[i]) + value * scale, d, &out[i]);
  }
  return i;
}

void SumOctaves(const Noise& noise, const float* x, const float* y, std::span<float> out) {
  std::fill(out.begin(), out.end(), 0.0F);
  float cosine = 0.96F * noise.frequency;
  float sine = 0.28F * noise.frequency;
  float height = 1;
  for (int octave = 0; octave < noise.octaves; ++octave, height *= noise.gain) {
    const Random random = noise.random.For(octave);
    const size_t done = AddOctave(hn::ScalableTag<float>(), random, cosine, sine, height, x, y, out, 0);
    AddOctave(hn::CappedTag<float, 1>(), random, cosine, sine, height, x, y, out, done);
    // Each octave is twice as fine and turned by 37 degrees, so that no two line up.
    const float turned = 1.6F * cosine - 1.2F * sine;
    sine = 1.2F * cosine + 1.6F * sine;
    cosine = turned;
  }
}

}  // namespace
}  // namespace kiln::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kiln::terrain {

HWY_EXPORT(SumOctaves);

void SampleNoise(const Noise& noise, std::span<const float> x, std::span<const float> y,
                 std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(SumOctaves)(noise, x.data(), y.data(), out);
}

std::vector<float> NoiseRow(const Noise& noise, const Window& window, int y) {
  const Rect& area = window.area;
  const float step = 1.0F / static_cast<float>(std::max(window.side - 1, 1));
  std::vector<float> along(area.width);
  for (int x = 0; x < area.width; ++x) along[x] = static_cast<float>(area.x + x) * step;
  std::vector<float> row(area.width);
  SampleNoise(noise, along, std::vector(area.width, static_cast<float>(area.y + y) * step), row);
  return row;
}

Field NoiseField(const Noise& noise, int side) {
  Field field = Blank<float>(side, side);
  ParallelFor(side,
              [&](int y) { std::ranges::copy(NoiseRow(noise, Window::Whole(side), y), &field.at(0, y)); });
  return field;
}

Places Warp(const Noise& noise, int side, float distance) {
  Noise other = noise;
  other.random = noise.random.For(-1);
  Places places{NoiseField(noise, side), NoiseField(other, side)};
  const float step = 1.0F / static_cast<float>(std::max(side - 1, 1));
  ForEachCell(side, [&](int x, int y) {
    places.x.at(x, y) = static_cast<float>(x) * step + places.x.at(x, y) * distance;
    places.y.at(x, y) = static_cast<float>(y) * step + places.y.at(x, y) * distance;
  });
  return places;
}

Field NoiseField(const Noise& noise, const Places& places) {
  const int side = places.x.width;
  Field field(side, side);
  ParallelFor(side, [&](int y) {
    SampleNoise(noise, std::span(&places.x.at(0, y), side), std::span(&places.y.at(0, y), side),
                std::span(&field.at(0, y), side));
  });
  return field;
}

}  // namespace kiln::terrain
#endif
