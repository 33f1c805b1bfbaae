#include "laws.hpp"

#include <cmath>
#include <random>

#include "arithmetic.hpp"
#include "handles.hpp"
#include "operators/operators.hpp"
#include "operators/parameters.hpp"
#include "operators/states.hpp"
#include "plan/key_names.hpp"
#include "plan/launch.hpp"
#include "tensors/types.hpp"
#include "text/structs.hpp"
#include "transformed.hpp"
#include "write/laws_source.hpp"

namespace clfold::checking {
namespace {

using Values = std::vector<Real>;

struct Law {
  std::string_view name;
  std::string_view left;
  std::string_view right;
  std::size_t elements;  ///< that the sides name
  Real tolerance = 1e-3L;
};

/// In the order of checks/laws.cl.
constexpr auto laws = std::to_array<Law>({
    {"identity", "combine(identity(), a)", "a", 1, 1e-5L},
    {"identity", "combine(a, identity())", "a", 1, 1e-5L},
    {"identity", "combine(combine(identity(), identity()), a)", "a", 1, 1e-5L},
    {"commutativity", "combine(a, b)", "combine(b, a)", 2},
    {"associativity", "combine(combine(a, b), c)", "combine(a, combine(b, c))", 3},
    {"MERGE", "combine(a, b)", "the merge of their fields", 2},
    {"absorb", "absorb(e, {a, b, c, d})", "the five combined", 5},
});
constexpr std::size_t merge_law = 5;
constexpr std::size_t views = 3;
constexpr std::size_t samples = 128;
constexpr std::size_t sample_size = law_tile + 1;

/// A value for each part of each input of each element of each sample. Half of the samples have no
/// negative value, since an operator that takes a logarithm would otherwise show only NaN.
std::vector<Values> draw_elements(const ReductionDesc& desc, const std::vector<Bytes>& inputs) {
  std::mt19937_64 random(1);
  const auto count = static_cast<std::uint64_t>(broadcast(desc, 0).count());
  std::vector<Values> elements;
  for (int attempt = 0; count > 0 && attempt < 100000 && elements.size() < samples * sample_size;
       ++attempt) {
    const auto position = static_cast<std::int64_t>(random() % count);
    Values element;
    for (std::size_t i = 0; i < desc.input_count(); ++i) {
      const TensorDesc& input = desc.input(i);
      const auto at = static_cast<std::size_t>(input.offset + broadcast(desc, i).offset(position));
      for (std::size_t part = 0; part < parts_of(input.type); ++part) {
        const Real value = load(input.type, &inputs[i][at * size_of(input.type)], part);
        element.push_back(elements.size() < samples / 2 * sample_size
                              ? narrow(std::abs(value), input.type)
                              : value);
      }
    }
    if (std::ranges::all_of(element, [](Real x) { return std::isfinite(x); }))
      elements.push_back(element);
  }
  elements.resize(elements.size() / sample_size * sample_size);
  // If an input has a NaN that reaches the operator, one sample has it too.
  const bool takes_nan = !desc.skip_nan && !desc.where && !elements.empty();
  for (std::size_t i = 0, part = 0; i < desc.input_count() && takes_nan;
       part += parts_of(desc.input(i++).type)) {
    const TensorDesc& input = desc.input(i);
    View::of(input).for_each([&](std::int64_t offset) {
      const auto at = static_cast<std::size_t>(input.offset + offset) * size_of(input.type);
      if (std::isnan(load(input.type, &inputs[i][at]))) elements[1][part] = NAN;
    });
  }
  return elements;
}

Real merged(SecondaryAlg merge, Real a, Real b, Type type) {
  if (std::isnan(a) || std::isnan(b)) return NAN;
  if (merge == SecondaryAlg::min) return std::min(a, b);
  if (merge == SecondaryAlg::max) return std::max(a, b);
  const Real exact = merge == SecondaryAlg::sum ? a + b : a * b;
  // An integer that wraps is left undecided.
  return checking::is_float(type) || narrow(exact, type) == exact ? narrow(exact, type) : NAN;
}

/// One run of checks/laws.cl, for a key with one output.
class LawTrial {
 public:
  LawTrial(const Engine& engine, const KernelConfig& config, const Parameters& parameters,
           const std::vector<Values>& elements)
      : config_(config), elements_(elements) {
    Struct packed;
    for (const Values& element : elements) {
      Struct input;
      auto next = element.begin();
      for (const Type type : config.src_types) {
        Struct number;
        for (std::size_t part = 0; part < parts_of(type); ++part)
          put_scalar(number, *next++, info(part_of(type)).value_type);
        input.append(number);
      }
      packed.append(input);
    }
    const std::size_t count = elements.size() / sample_size;
    states_.resize(count * 2 * laws.size() * state_size_);
    results_.resize(count * 2 * laws.size() * views * size_of(result_type(output_)));
    const DeviceInputs buffers = upload_all(
        engine, {packed.bytes(), states_, results_, params_of(0, config, &parameters).bytes()});
    const std::vector handles = transformed(
        buffers, [](const DeviceBuffer& each) { return static_cast<Buffer>(each.owner.get()); });
    const std::vector arguments =
        transformed(handles, [](const Buffer& each) { return runtime::argument(each); });
    runtime::Device& device = device_of(engine);
    const Shared<Module> module = device.compile(laws_source(config, engine.target()));
    Queue queue = queue_of(engine);
    device.kernel(module, "try_laws")->launch(queue, {arguments, {count, 1}, 1});
    device.read(queue, handles[1], 0, states_, {});
    device.read(queue, handles[2], 0, results_, {});
  }

  [[nodiscard]] std::string breach(std::size_t law, std::size_t sample) const {
    const std::size_t side = 2 * (sample * laws.size() + law);
    const Values left = fields(side);
    Values right = fields(side + 1);
    const Values a = fields(2 * sample * laws.size() + 1);
    if (law == merge_law && (file_.merge == SecondaryAlg::none || types_.empty())) return "";
    for (std::size_t f = 0; law == merge_law && f < right.size(); ++f)
      right[f] = merged(file_.merge, a[f], right[f], types_[f]);
    if (!types_.empty() && fields_agree(left, right, law, sample)) return "";
    // Other states can say one thing in several ways, as a mean and its pivot do.
    const bool one_way =
        types_.size() == 1 || (file_.merge != SecondaryAlg::none && !types_.empty());
    if (!one_way && results_agree(law, side)) return "";
    std::vector<std::string> named;
    std::vector<Type> parts;
    for (const Type type : std::span(config_.src_types).first(output_.alg.input_count()))
      parts.insert(parts.end(), parts_of(type), type);
    for (std::size_t i = 0; i < laws.at(law).elements; ++i) {
      Values element = elements_[sample * sample_size + i];
      element.resize(parts.size());
      named.push_back(fmt::format("{} = map({})", "abcde"[i], text_of(element, parts)));
    }
    const auto shown = [&](const Values& state, std::size_t number) {
      if (!types_.empty()) return fmt::format("{{{}}}", text_of(state, types_));
      return "a state whose results are " +
             text_of(results(number), std::vector(views, result_type(output_)));
    };
    const Law& broken = laws.at(law);
    return fmt::format(
        "{} breaks the law of {}{}: {} is {}, but {} is {}, for {}", file_.name, broken.name,
        law == merge_law ? fmt::format(" {}", to_string(file_.merge)) : "", broken.left,
        shown(left, side), broken.right, shown(right, side + 1), fmt::join(named, ", "));
  }

 private:
  static std::string text_of(const Values& values, const std::vector<Type>& types) {
    std::vector<std::string> texts(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) texts[i] = to_text(values[i], types[i]);
    return fmt::format("{}", fmt::join(texts, ", "));
  }

  /// The state's scalars; none if the host cannot tell them, or where they lie.
  [[nodiscard]] std::vector<Type> scalar_types() const {
    std::vector<Type> types;
    for (const Field& field : file_.state.value_or(Fields()))
      types.insert(
          types.end(),
          static_cast<std::size_t>(std::int64_t{field.lanes} * field.elements * field.copies),
          resolve(field.type, output_, config_));
    if (std::ranges::any_of(types, is_complex)) return {};
    const bool uniform = std::ranges::adjacent_find(types, std::not_equal_to()) == types.end();
    const auto is_scalar = [](const Field& field) { return field.lanes * field.copies == 1; };
    return uniform || std::ranges::all_of(*file_.state, is_scalar) ? types : std::vector<Type>();
  }

  [[nodiscard]] Values fields(std::size_t side) const {
    std::int64_t at = 0;
    return transformed(types_, [&](Type type) {
      at = round_up(at, info(type).size) + info(type).size;
      return load(type,
                  &states_.at(side * state_size_ + static_cast<std::size_t>(at) - size_of(type)));
    });
  }

  [[nodiscard]] Values results(std::size_t side) const {
    const Type type = result_type(output_);
    Values values;
    for (std::size_t view = 0; view < views; ++view)
      values.push_back(load(type, &results_.at((side * views + view) * size_of(type))));
    return values;
  }

  /// An identity makes no NaN, though it may absorb one, and swapping two states neither makes nor
  /// loses one. With more states, an overflow in one order may.
  static bool differ_in_nan(std::size_t law, Real left, Real right) {
    if (laws.at(law).name == "identity") return std::isnan(left) && !std::isnan(right);
    return laws.at(law).name == "commutativity" && std::isnan(left) != std::isnan(right);
  }

  /// A float may cancel, so it is held against its largest value in this law's states and in those
  /// of the laws before it, which have fewer elements.
  [[nodiscard]] bool fields_agree(const Values& left, const Values& right, std::size_t law,
                                  std::size_t sample) const {
    Values largest(left.size());
    for (std::size_t side = 0; side < 2 * (law + 1); ++side) {
      const Values state = fields(2 * sample * laws.size() + side);
      for (std::size_t f = 0; f < state.size(); ++f) {
        if (checking::is_float(types_[f]) && std::isfinite(state[f]))
          largest[f] = std::max(largest[f], std::abs(state[f]));
      }
    }
    for (std::size_t f = 0; f < left.size(); ++f) {
      if (std::abs(left[f] - right[f]) > laws.at(law).tolerance * largest[f] ||
          differ_in_nan(law, left[f], right[f]))
        return false;
    }
    return true;
  }

  /// Rounding can move an integer result by 1, and can decide whether one near a pole is finite.
  [[nodiscard]] bool results_agree(std::size_t law, std::size_t side) const {
    const Values left = results(side);
    const Values right = results(side + 1);
    const bool truncates = !checking::is_float(result_type(output_)) && rounds(output_, config_);
    Real largest = 0;
    for (const Real x : left) largest = std::max(largest, std::isfinite(x) ? std::abs(x) : 0);
    const Real slack =
        rounds(output_, config_) ? laws.at(law).tolerance * largest + (truncates ? 1 : 0) : 0;
    return std::ranges::equal(left, right, [&](Real x, Real y) {
      if (differ_in_nan(law, x, y)) return false;
      return !std::isfinite(x) || !std::isfinite(y) || std::abs(x - y) <= slack;
    });
  }

  const KernelConfig& config_;
  const std::vector<Values>& elements_;
  const KeyOutput& output_ = config_.outputs.front();
  const OperatorFile& file_ = OperatorFile::of(output_.alg);
  std::vector<Type> types_ = scalar_types();
  std::size_t state_size_ = static_cast<std::size_t>(state_bytes(output_, config_));
  Bytes states_;
  Bytes results_;
};

}  // namespace

std::string find_broken_law(const Engine& engine, const Reduction& reduction,
                            const std::vector<Bytes>& inputs) {
  if (reduction.plan().phases.empty() || !may_compile(engine)) return "";
  const KernelConfig& key = main_phase(reduction.plan()).config;
  for (const KeyOutput& output : key.outputs) {
    if (output.alg.built_in()) continue;
    const KernelConfig config{.outputs = {output},
                              .src_types = key.src_types,
                              .power = key.power,
                              .index_bits = key.index_bits};
    const std::vector<Values> elements = draw_elements(reduction.desc(), inputs);
    if (elements.empty()) continue;
    const LawTrial trial(engine, config, Parameters(reduction.desc()), elements);
    for (std::size_t law = 0; law < laws.size(); ++law) {
      for (std::size_t sample = 0; sample < elements.size() / sample_size; ++sample) {
        if (std::string breach = trial.breach(law, sample); !breach.empty()) return breach;
      }
    }
  }
  return "";
}

}  // namespace clfold::checking
