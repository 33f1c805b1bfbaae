// The whole public API. docs/api.md describes it.
#pragma once

#include <clfold/bundle.hpp>
#include <clfold/cache.hpp>
#include <clfold/descriptor.hpp>
#include <clfold/engine.hpp>
#include <clfold/error.hpp>
#include <clfold/key.hpp>
#include <clfold/log.hpp>
#include <clfold/many.hpp>
#include <clfold/operator.hpp>
#include <clfold/partial.hpp>
#include <clfold/plan.hpp>
#include <clfold/precompile.hpp>
#include <clfold/problem.hpp>
#include <clfold/program.hpp>
#include <clfold/reduction.hpp>
#include <clfold/target.hpp>
#include <clfold/tuning.hpp>
