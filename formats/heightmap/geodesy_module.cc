// kiln-pictures.so: coordinate systems, through PROJ and libgeotiff.
#include <geo_normalize.h>
#include <geo_simpletags.h>
#include <geo_tiffp.h>
#include <geotiff.h>
#include <geovalues.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec3.hpp>
#include <proj.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numbers>

#include "formats/heightmap/geodesy.h"

namespace kiln {
namespace {

template <auto Free>
struct Freeing {
  void operator()(auto* object) const { Free(object); }
};

using Object = std::unique_ptr<PJ, Freeing<proj_destroy>>;

// Nearly all of PROJ's functions take a null object, and then fail in their turn.
class Proj {
 public:
  Proj() {
    proj_log_func(context(), nullptr, [](void*, int, const char*) {});
    proj_context_set_enable_network(context(), 0);
  }

  PJ_CONTEXT* context() const { return context_.get(); }

  Object Parse(const std::string& definition) const {
    return Object(proj_create(context(), definition.c_str()));
  }

  // Unlike Parse, it takes no other syntax, some of which names files.
  Object ParseWkt(const std::string& wkt) const {
    constexpr std::array<const char*, 2> kOptions = {"STRICT=NO", nullptr};
    return Object(proj_create_from_wkt(context(), wkt.c_str(), kOptions.data(), nullptr, nullptr));
  }

  // Part 0 of a system is horizontal, and part 1 is vertical. Either may be wrapped in a shift of datum.
  Object PartOf(const Object& system, int part) const {
    if (proj_get_type(system.get()) == PJ_TYPE_COMPOUND_CRS)
      return Unwrapped(Object(proj_crs_get_sub_crs(context(), system.get(), part)));
    return part == 0 ? Unwrapped(Object(proj_clone(context(), system.get()))) : nullptr;
  }

  // Returns the system's unit in metres or radians, or 0 if it has no axes.
  double UnitOf(const Object& system) const {
    const Object axes(proj_crs_get_coordinate_system(context(), system.get()));
    double unit = 0;
    proj_cs_get_axis_info(context(), axes.get(), 0, nullptr, nullptr, nullptr, &unit, nullptr, nullptr,
                          nullptr);
    return unit;
  }

  bool PointsDown(const Object& system) const {
    const Object axes(proj_crs_get_coordinate_system(context(), system.get()));
    const char* direction = "";
    proj_cs_get_axis_info(context(), axes.get(), 0, nullptr, nullptr, &direction, nullptr, nullptr, nullptr,
                          nullptr);
    return std::string_view(direction) == "down";
  }

  double UnitOfCode(int epsg_code) const {
    double unit = 0;
    proj_uom_get_info_from_database(context(), "EPSG", std::to_string(epsg_code).c_str(), nullptr, &unit,
                                    nullptr);
    return unit;
  }

 private:
  Object Unwrapped(Object system) const {
    if (proj_get_type(system.get()) != PJ_TYPE_BOUND_CRS) return system;
    return Object(proj_get_source_crs(context(), system.get()));
  }

  std::unique_ptr<PJ_CONTEXT, Freeing<proj_context_destroy>> context_{proj_context_create()};
};

CoordinateSystem ReadWkt(const std::string& wkt) {
  const Proj proj;
  const Object whole = proj.ParseWkt(wkt);
  const Object horizontal = proj.PartOf(whole, 0);
  const Object vertical = proj.PartOf(whole, 1);
  const double map_unit = proj.UnitOf(horizontal);
  const char* definition = proj_as_wkt(proj.context(), horizontal.get(), PJ_WKT2_2019, nullptr);
  if (map_unit <= 0 || definition == nullptr) return {.is_unknown = true};
  const PJ_TYPE type = proj_get_type(horizontal.get());
  return CoordinateSystem{
      .definition = definition,
      .is_geographic = type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS,
      .map_unit = map_unit,
      .height_unit = proj.UnitOf(vertical),
      .has_vertical_datum = vertical != nullptr,
      .is_depth = proj.PointsDown(vertical)};
}

// libgeotiff prints these into a fixed buffer, which huge numbers would overrun.
bool IsPrintable(const GTIFDefn& system) {
  const auto is_modest = [](double number) { return std::abs(number) < 1e10; };
  return std::all_of(system.ProjParm, system.ProjParm + system.nParms, is_modest) &&
         is_modest(system.SemiMajor) && is_modest(system.SemiMinor) && is_modest(system.UOMLengthInMeters);
}

class GeoKeyReader {
 public:
  explicit GeoKeyReader(GeoKeys keys) : text_(keys.text) {
    constexpr int kDirectoryTag = 34735;
    const auto set = [&](int tag, int type, auto& values) {
      if (!values.empty()) ST_SetKey(tags_.get(), tag, static_cast<int>(values.size()), type, values.data());
    };
    set(kDirectoryTag, STT_SHORT, keys.directory);
    set(kDirectoryTag + 1, STT_DOUBLE, keys.numbers);
    set(kDirectoryTag + 2, STT_ASCII, keys.text += '\0');
    TIFFMethod methods;
    GTIFSetSimpleTagsMethods(&methods);
    keys_.reset(GTIFNewWithMethodsEx(tags_.get(), &methods, IgnoreComplaint, nullptr));
    if (keys_) GTIFAttachPROJContext(keys_.get(), proj_.context());
  }

  CoordinateSystem Read() const {
    if (!keys_) return {.is_unknown = true};
    CoordinateSystem system = Horizontal();
    const int vertical = Code(VerticalCSTypeGeoKey);
    system.has_vertical_datum |= vertical != 0 || Code(VerticalDatumGeoKey) != 0;
    system.is_depth |= IsEpsg(vertical) && proj_.PointsDown(proj_.Parse(Epsg(vertical)));
    if (const double unit = HeightUnit(); unit > 0) system.height_unit = unit;
    return system;
  }

 private:
  static void IgnoreComplaint(GTIF* /*keys*/, int /*level*/, const char* /*format*/, ...) {}
  static bool IsEpsg(int code) { return code != 0 && code != KvUserDefined; }
  static std::string Epsg(int code) { return "EPSG:" + std::to_string(code); }

  // Returns the key's value, or 0 if it is absent.
  int Code(geokey_t key) const {
    uint16_t code = 0;
    GTIFKeyGetSHORT(keys_.get(), key, &code, 0, 1);
    return code;
  }

  // A unit's own key overrules its system's, as lidar surveys often need.
  double UnitOfKeys(geokey_t code_key, geokey_t size_key) const {
    if (IsEpsg(Code(code_key))) return proj_.UnitOfCode(Code(code_key));
    double size = 0;
    GTIFKeyGetDOUBLE(keys_.get(), size_key, &size, 0, 1);
    return size;
  }

  CoordinateSystem Horizontal() const {
    const int model = Code(GTModelTypeGeoKey);
    const int code = Code(ProjectedCSTypeGeoKey);
    if (!IsEpsg(code)) {
      if (CoordinateSystem cited = Cited(); !cited.is_unknown) return cited;
    }
    if (model == ModelTypeGeographic || (model == 0 && code == 0 && Code(GeographicTypeGeoKey) != 0))
      return Geographic();
    CoordinateSystem system{.map_unit = UnitOfKeys(ProjLinearUnitsGeoKey, ProjLinearUnitSizeGeoKey)};
    system.definition = IsEpsg(code) ? Epsg(code) : SpelledOut();
    if (system.map_unit > 0) return system;
    if (IsEpsg(code)) {
      system.map_unit = proj_.UnitOf(proj_.PartOf(proj_.Parse(system.definition), 0));
      system.is_unknown = system.map_unit <= 0;
    } else if (model == ModelTypeProjected) {
      system.map_unit = 1;
    }
    return system;
  }

  CoordinateSystem Geographic() const {
    const int code = Code(GeographicTypeGeoKey);
    CoordinateSystem system{.definition = IsEpsg(code) ? Epsg(code) : SpelledOut(), .is_geographic = true};
    // Only the ellipsoid matters, and all of the Earth's are nearly alike.
    if (!proj_.Parse(system.definition)) system.definition = Epsg(GCS_WGS_84);
    system.map_unit = UnitOfKeys(GeogAngularUnitsGeoKey, GeogAngularUnitSizeGeoKey);
    if (system.map_unit <= 0) system.map_unit = proj_.UnitOf(proj_.Parse(system.definition));
    return system;
  }

  // ArcGIS and GDAL put a system that the keys cannot express into a citation, as WKT.
  CoordinateSystem Cited() const {
    constexpr std::string_view kMark = "ESRI PE String = ";
    const size_t mark = text_.find(kMark);
    if (mark == std::string::npos) return {.is_unknown = true};
    const size_t start = mark + kMark.size();
    return ReadWkt(text_.substr(start, text_.find('|', start) - start));
  }

  // Returns the definition of a system that the keys give parameter by parameter, or "".
  std::string SpelledOut() const {
    const std::unique_ptr<GTIFDefn, Freeing<GTIFFreeDefn>> parameters(GTIFAllocDefn());
    if (GTIFGetDefn(keys_.get(), parameters.get()) == 0 || !IsPrintable(*parameters)) return "";
    const std::unique_ptr<char, Freeing<GTIFFreeMemory>> text(GTIFGetProj4Defn(parameters.get()));
    return text ? std::string(text.get()) + " +type=crs" : "";
  }

  double HeightUnit() const {
    if (IsEpsg(Code(VerticalUnitsGeoKey))) return proj_.UnitOfCode(Code(VerticalUnitsGeoKey));
    if (!IsEpsg(Code(VerticalCSTypeGeoKey))) return 0;
    // GeoTIFF 1.0 has codes of its own here, which are all for metres.
    const Object vertical = proj_.Parse(Epsg(Code(VerticalCSTypeGeoKey)));
    return proj_get_type(vertical.get()) == PJ_TYPE_VERTICAL_CRS ? proj_.UnitOf(vertical) : 1;
  }

  std::string text_;
  Proj proj_;
  std::unique_ptr<ST_TIFF, Freeing<ST_Destroy>> tags_{ST_Create()};
  std::unique_ptr<GTIF, Freeing<GTIFFree>> keys_;
};

CoordinateSystem ReadGeoKeys(const GeoKeys& keys) { return GeoKeyReader(keys).Read(); }

// Takes map coordinates to points in space, between which lengths hold even across a pole or the date line.
class Globe {
 public:
  explicit Globe(const CoordinateSystem& system) : to_input_(system.map_unit) {
    const Object map = proj_.PartOf(proj_.Parse(system.definition), 0);
    // proj_get_ellipsoid crashes on null.
    const Object ellipsoid(map ? proj_get_ellipsoid(proj_.context(), map.get()) : nullptr);
    proj_ellipsoid_get_parameters(proj_.context(), ellipsoid.get(), &major_, &minor_, nullptr, nullptr);
    if (system.is_geographic) return;
    const Object angles(proj_crs_get_geodetic_crs(proj_.context(), map.get()));
    const Object inverse(
        angles ? proj_create_crs_to_crs_from_pj(proj_.context(), map.get(), angles.get(), nullptr, nullptr)
               : nullptr);
    // This puts east first on both sides.
    if (inverse) unproject_.reset(proj_normalize_for_visualization(proj_.context(), inverse.get()));
    to_input_ = unproject_ ? system.map_unit / proj_.UnitOf(map) : NAN;
    to_radians_ = proj_.UnitOf(angles);
  }

  // Returns NaN for a place that lies off the globe.
  glm::dvec3 PointAt(glm::dvec2 place) const {
    place *= to_input_;
    if (unproject_) {
      const PJ_XY angles = proj_trans(unproject_.get(), PJ_FWD, proj_coord(place.x, place.y, 0, 0)).xy;
      place = glm::dvec2(angles.x, angles.y) * to_radians_;
    }
    if (std::abs(place.y) > std::numbers::pi / 2) return glm::dvec3(NAN);
    const glm::dvec2 cosine = glm::cos(place);
    const glm::dvec2 sine = glm::sin(place);
    const double from_axis = major_ * major_ * cosine.y;
    return glm::dvec3(from_axis * cosine.x, from_axis * sine.x, minor_ * minor_ * sine.y) /
           std::hypot(major_ * cosine.y, minor_ * sine.y);
  }

 private:
  Proj proj_;
  Object unproject_;
  double to_input_;
  double to_radians_ = 1;
  // The ellipsoid's semi-axes.
  double major_ = NAN;
  double minor_ = NAN;
};

std::optional<CellShape> MeasureCell(const CoordinateSystem& system, const GridPlacement& grid) {
  const Globe globe(system);
  const auto on_ground = [&](glm::dvec2 step) {
    return globe.PointAt(grid.centre + step / 2.0) - globe.PointAt(grid.centre - step / 2.0);
  };
  const glm::dvec3 across = on_ground(grid.to_next_column);
  const glm::dvec3 down = on_ground(grid.to_next_row);
  const CellShape cell{glm::length(across), glm::length(down),
                       glm::dot(glm::normalize(across), glm::normalize(down))};
  return std::isfinite(cell.cosine) ? std::optional(cell) : std::nullopt;
}

}  // namespace

const Geodesy kKilnGeodesy2 = {ReadGeoKeys, ReadWkt, MeasureCell};

}  // namespace kiln
