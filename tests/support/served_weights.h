#pragma once

#include "hub/weights_store.h"
#include "support/testing.h"

/// For weights that not every mirror of the hub serves. Any other failure to get them fails the test.
#define SKIP_UNLESS_SERVED(network)                                                                                    \
    do {                                                                                                               \
        const QString refusal = cnm::testing::failureOf([&] { (void)cnm::weightsFinder({})(network); });               \
        if (refusal.contains("status 403") || refusal.contains("status 404")) {                                        \
            QSKIP(qPrintable(refusal));                                                                                \
        }                                                                                                              \
    } while (false)
