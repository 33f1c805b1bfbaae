// Launching the many family's kernel.
#include "many/many.hpp"
#include "plan/nest.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

bool same_memory(const Operand& a, const Operand& b) {
  return a.buffer == b.buffer && a.byte_offset == b.byte_offset && a.bytes == b.bytes;
}

template <class Value>
Shared<Buffer> table_of(runtime::Device& device, const std::vector<Value>& values) {
  return values.empty()
             ? nullptr
             : device.wrap(std::as_bytes(std::span(values)), {}, "a table of many tensors");
}

}  // namespace

ManyKernel::ManyKernel(std::shared_ptr<detail::EngineState> engine,
                       const std::function<ManyPlan(const Target&)>& make_plan)
    : engine_(std::move(engine)), plan_(make_plan(engine_->target)) {
  engine_->driver_check.require();
  const auto fetch = [&] {
    const KernelStore::Found found = engine_->kernels.get(plan_.key());
    engine_->log.info("{} of {} tensors: {}", plan_.whole.desc.alg.name(),
                      plan_.inputs.size() / plan_.key().src_types.size(), to_string(found.origin));
    kernel_ = found.kernel;
  };
  fetch();
  for (Target limits = engine_->target; kernel_->max_group_size() < plan_.key().group_size;) {
    limits.max_group_size = kernel_->max_group_size();
    plan_ = make_plan(limits);
    fetch();
  }
  table_ = table_of(*engine_->device, plan_.table);
  chunks_ = table_of(*engine_->device, plan_.chunks);
  workspaces_.emplace(*engine_->device, plan_.plan.workspace_bytes);
}

std::shared_ptr<const ManyKernel::Whereabouts> ManyKernel::locate(std::span<const Operand> inputs,
                                                                  Queue queue) {
  const std::size_t most_buffers = many::buffers_a_launch(plan_.key(), engine_->target);
  std::unique_lock lock(mutex_);
  std::shared_ptr<const Whereabouts> known;
  for (const auto& each : recent_) {
    if (each && std::ranges::equal(inputs, each->inputs, same_memory)) known = each;
  }
  lock.unlock();
  if (known) {
    // Another buffer may have taken a handle. CUDA's checks are too slow to repeat for every call.
    for (const Batch& batch : known->batches) {
      for (const std::size_t i : batch.buffers)
        place(*engine_->device, queue, plan_.inputs[i].tensor, inputs[i]);
    }
    return known;
  }
  Whereabouts found{{inputs.begin(), inputs.end()}, {}, {{}}};
  for (const Operand& input : inputs)
    found.places.push_back(
        place(*engine_->device, queue, plan_.inputs[found.places.size()].tensor, input));
  const std::size_t per_tensor = plan_.key().src_types.size();
  std::vector<std::array<std::int64_t, 2>> table(
      std::max(inputs.size(), per_tensor));  // each a whereabouts_t
  std::map<Buffer, std::int64_t> numbers;    // of the last batch's buffers
  const auto end_of = [&](std::size_t i) {
    return found.places[i].origin + plan_.inputs[i].tensor.range.end;
  };
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (i % per_tensor == 0 && most_buffers > 0 && numbers.size() + per_tensor > most_buffers) {
      found.batches.back().end_chunk = plan_.first_chunks[i / per_tensor];
      found.batches.push_back({plan_.first_chunks[i / per_tensor]});
      numbers.clear();
    }
    const ManyInput& input = plan_.inputs[i];
    if (input.tensor.range.size() == 0) continue;
    table[i][1] = inputs[i].byte_offset +
                  input.origin * static_cast<std::int64_t>(size_of(input.tensor.desc.type));
    if (most_buffers == 0) {
      table[i][1] += reinterpret_cast<std::intptr_t>(inputs[i].buffer);
      continue;
    }
    const auto [number, is_new] = numbers.emplace(inputs[i].buffer, std::ssize(numbers));
    std::vector<std::size_t>& buffers = found.batches.back().buffers;
    if (is_new) buffers.push_back(i);
    std::size_t& farthest = buffers[static_cast<std::size_t>(number->second)];
    if (end_of(i) > end_of(farthest)) farthest = i;
    table[i][0] = number->second;
  }
  found.batches.back().end_chunk = plan_.chunks.size();
  found.table = table_of(*engine_->device, table);
  known = std::make_shared<const Whereabouts>(std::move(found));
  lock.lock();
  return recent_.at(replaced_++ % recent_.size()) = known;
}

Shared<Event> ManyKernel::launch(const Whereabouts& where, const Batch& batch, bool folds,
                                 std::span<const Operand> others, runtime::Launch order,
                                 Queue queue) const {
  using runtime::argument;
  std::vector<std::span<const std::byte>> arguments;
  const auto add_buffer = [&](const Operand& memory) {
    order.pointers[arguments.size()] = memory.is_pointer;
    arguments.push_back(argument(memory.buffer));
  };
  for (const Operand& memory : others) {
    add_buffer(memory);
    arguments.push_back(argument(memory.byte_offset));
  }
  const std::array tables{table_.get(), chunks_.get(), where.table.get()};
  const auto first = static_cast<std::uint32_t>(batch.first_chunk);
  const auto count = static_cast<std::uint32_t>(batch.end_chunk - batch.first_chunk);
  const std::int64_t folding = folds ? 1 : 0;
  arguments.insert(arguments.end(), {argument(tables[0]), argument(tables[1]), argument(tables[2]),
                                     argument(first), argument(count), argument(folding)});
  const Operand none;
  for (std::size_t i = 0, most = many::buffers_a_launch(plan_.key(), engine_->target); i < most;
       ++i)
    add_buffer(i < batch.buffers.size() ? where.inputs[batch.buffers[i]] : none);
  order.arguments = arguments;
  order.groups = {std::min<std::size_t>(count, 1 << 20), 1};
  order.group_size = static_cast<std::size_t>(plan_.key().group_size);
  return kernel_->launch(queue, order);
}

void ManyKernel::check_results(const Whereabouts& where, const CheckedDesc& results,
                               const Call& call) const {
  // The stand-ins for the sources have no memory.
  const std::size_t first_real = std::min(results.desc.input_count(), results.input_count());
  PerTensor<Placed> places;
  for (std::size_t i = first_real; i < results.tensors.size(); ++i) {
    const CallTensor& tensor = results.tensors[i];
    places[i] = place(*engine_->device, call.queue, tensor, call.operands[i]);
    for (std::size_t k = 0; tensor.is_dst && k < where.inputs.size(); ++k) {
      if (overlap(where.places[k], plan_.inputs[k].tensor.range, places[i], tensor.range))
        refuse("{} and {} overlap in memory", plan_.inputs[k].tensor.role, tensor.role);
    }
  }
  check_apart(results, places, first_real);
}

Shared<Event> ManyKernel::enqueue(std::span<const Operand> inputs, const CheckedDesc& results,
                                  const Call& call) {
  runtime::Device& device = *engine_->device;
  if (plan_.chunks.empty()) return device.record(call.queue, call.wait_for);
  const std::shared_ptr<const Whereabouts> where = locate(inputs, call.queue);
  check_results(*where, results, call);

  const bool captured = device.is_capturing(call.queue);
  runtime::Loan loan =
      captured
          ? runtime::Loan{device.allocate_zeros(plan_.plan.workspace_bytes, "a graph's workspace")}
          : workspaces_->take(call.queue, plan_.plan.workspace_bytes);
  for (const auto& thing : std::initializer_list<std::shared_ptr<const void>>{
           loan.buffer, kernel_, table_, chunks_, where}) {
    if (captured) device.give_to_graph(call.queue, thing);
  }
  const std::vector<Operand> others =
      transformed(bindings(plan_.plan, plan_.plan.phases.front()), [&](const Binding& binding) {
        if (binding.kind == Binding::workspace) return Operand{loan.buffer.get()};
        const std::size_t i =
            binding.number + (binding.kind == Binding::output ? results.input_count() : 0);
        Operand memory = results.tensors[i].range.size() > 0 ? call.operands[i] : Operand();
        memory.byte_offset =
            memory.byte_offset / static_cast<std::int64_t>(size_of(results.tensors[i].desc.type)) +
            binding.offset;
        return memory;
      });
  const bool chained = device.is_out_of_order(call.queue);
  const std::size_t launches = where->batches.size() + (engine_->target.groups_synchronize ? 0 : 1);
  const Batch finishing{0, static_cast<std::size_t>(volume(plan_.plan.phases.front().nest.kept))};
  Shared<Event> done;
  for (std::size_t i = 0; i < launches; ++i) {
    const bool folds = i < where->batches.size();
    const Events before = i == 0 ? call.wait_for : after(done);
    done = launch(*where, folds ? where->batches[i] : finishing, folds, others,
                  {.arguments = {},
                   .groups = {},
                   .group_size = 0,
                   .wait_for = before,
                   .wants_event = chained || (call.wants_event && i + 1 == launches)},
                  call.queue);
  }
  if (chained) loan.done = done;
  if (!captured) workspaces_->give_back(std::move(loan));
  return done;
}

}  // namespace clfold
