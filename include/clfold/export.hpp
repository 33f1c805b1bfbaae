#pragma once

/// Marks what the shared library exports.
#define CLFOLD_API __attribute__((visibility("default")))
