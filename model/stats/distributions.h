#pragma once

namespace cnm::inline stats {

/// 95%
struct Interval {
    double low = 0;
    double high = 0;
};

/// The normal quantile of a 95% interval.
inline constexpr double criticalZ = 1.959963984540054;

/// The p-value of an F ratio. With 1 in the numerator, it is the two-sided one of Student's t, for t squared.
double fTestPValue(double ratio, double numeratorDegrees, double denominatorDegrees);

/// The t that a two-sided test of this level needs. It is infinite without a degree of freedom.
double criticalT(double degrees, double level = 0.05);

/// The exact two-sided p-value of `hits` in `count` tosses of a fair coin.
double signTestPValue(int hits, int count);

/// For a rate among `count` trials, at this normal or t quantile.
Interval wilsonInterval(double rate, double count, double quantile = criticalZ);

} // namespace cnm::inline stats
