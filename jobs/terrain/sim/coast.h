#pragma once

#include "formats/world/settings.h"
#include "jobs/terrain/sim/field.h"

namespace kiln::terrain {

// Returns each cell's distance in metres from the line on which the field is 0. It has the field's sign.
Field DistanceFromZero(const Field& field, float cell_m);

// Decides where the waves have cut the land back into cliffs, and where they have laid beaches. These two
// fields are as in Basis.
void SurveyCoast(const Site& site, const Field& heights, Field& inland, Field& cliffs);

// Returns the height that the waves leave of the ground, this far inland.
float AfterWaves(float height, float inland_m, float cliff, const Site& site);

}  // namespace kiln::terrain
