#pragma once

namespace cnm {

/// The chance that a ratio of two variances with these degrees of freedom reaches `ratio` by luck. With 1 in the
/// numerator it is the two-sided p of Student's t, for t squared.
double chanceOfRatio(double ratio, double numeratorDegrees, double denominatorDegrees);

/// The t that a two-sided test of this level needs.
double criticalT(double degrees, double level = 0.05);

} // namespace cnm
