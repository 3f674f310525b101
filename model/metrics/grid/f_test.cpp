#include "metrics/grid/f_test.h"

#include <algorithm>
#include <cmath>

namespace cnm {
namespace {

/// The regularised incomplete beta function by its hypergeometric series (DLMF 8.17.8), whose terms are all positive.
double incompleteBeta(double x, double a, double b)
{
    if (x <= 0) {
        return 0;
    }
    if (x > (a + 1) / (a + b + 2)) {
        return 1 - incompleteBeta(1 - x, b, a);
    }
    double sum = 1;
    double term = 1;
    for (int index = 0; term > 1e-15 * sum; ++index) {
        term *= x * (a + b + index) / (a + 1 + index);
        sum += term;
    }
    const double logBeta = std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b);
    return std::exp((a * std::log(x)) + (b * std::log1p(-x)) - logBeta) * sum / a;
}

} // namespace

double chanceOfRatio(double ratio, double numeratorDegrees, double denominatorDegrees)
{
    return incompleteBeta(denominatorDegrees / (denominatorDegrees + (numeratorDegrees * ratio)),
                          denominatorDegrees / 2, numeratorDegrees / 2);
}

double criticalT(double degrees, double level)
{
    constexpr double manyDegrees = 1e6;
    double low = 0;
    double high = 1e4;
    while (high - low > 1e-9) {
        const double middle = (low + high) / 2;
        (chanceOfRatio(middle * middle, 1, std::min(degrees, manyDegrees)) > level ? low : high) = middle;
    }
    return high;
}

} // namespace cnm
