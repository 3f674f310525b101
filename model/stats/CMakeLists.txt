cnm_library(stats SOURCES distributions.cpp PRIVATE Boost::math)
