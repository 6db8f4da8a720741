#include "archive/layout.h"

#include <google/protobuf/reflection.h>

#include <algorithm>
#include <highfive/highfive.hpp>
#include <type_traits>

#include "archive/field_access.h"

namespace cineloom {
namespace {

namespace h5 = HighFive;

constexpr size_t kRowsPerChunk = 1 << 14;
constexpr size_t kLeastRowsToPack = 1 << 12;

// With times in it, the same memory would not give the same file.
struct NoTimes {
  static void apply(hid_t properties) { H5Pset_obj_track_times(properties, false); }
};

struct Checksum {
  static void apply(hid_t properties) { H5Pset_fletcher32(properties); }
};

h5::Group CreateGroup(h5::Group& parent, const std::string& name) {
  h5::GroupCreateProps properties;
  properties.add(NoTimes{});
  return parent.createGroup(name, properties);
}

template <typename T>
void WriteColumn(h5::Group& group, const std::string& name, const std::vector<T>& values) {
  const h5::DataType type = h5::create_datatype<T>();
  // HDF5 keeps strings in a heap, which it cannot checksum.
  h5::DataSetCreateProps plain;
  plain.add(NoTimes{});
  h5::DataSet column = std::is_same_v<T, std::string>
                           ? group.createDataSet(name, h5::DataSpace{values.size()}, type, plain)
                           : CreateColumn(group, name.c_str(), type, values.size(),
                                          std::clamp<size_t>(values.size(), 1, kRowsPerChunk));
  if (!values.empty()) column.write(values);
}

template <typename T>
std::vector<T> ReadColumn(const h5::Group& group, const std::string& name) {
  const h5::DataSet column = group.getDataSet(name);
  return column.getElementCount() == 0 ? std::vector<T>{} : column.read<std::vector<T>>();
}

std::vector<const FieldDescriptor*> FieldsOf(const google::protobuf::Descriptor& type) {
  std::vector<const FieldDescriptor*> fields(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) fields[i] = type.field(i);
  return fields;
}

void WriteTable(const Message& owner, const FieldDescriptor& list, h5::Group& table) {
  const auto rows = owner.GetReflection()->GetRepeatedFieldRef<Message>(owner, &list);
  table.createAttribute("count", int64_t{rows.size()});
  for (const FieldDescriptor* field : FieldsOf(*list.message_type())) {
    WithAccess(*field, [&]<typename A>(A) {
      std::vector<typename A::Type> values;
      std::vector<int64_t> offsets{0};
      for (const Message& row : rows) {
        A::Take(row, field, values);
        offsets.push_back(std::ssize(values));
      }
      const std::string name(field->name());
      WriteColumn(table, name, values);
      if (field->is_repeated()) WriteColumn(table, name + "_offsets", offsets);
    });
  }
}

// Where each row's values start in a column of `size`, and where the last one's end.
std::vector<int64_t> ReadOffsets(const h5::Group& table, const FieldDescriptor& field,
                                 int64_t count, int64_t size) {
  const std::string name(field.name());
  std::vector<int64_t> offsets;
  if (field.is_repeated()) {
    offsets = ReadColumn<int64_t>(table, name + "_offsets");
  } else {
    for (int64_t row = 0; row <= size; ++row) offsets.push_back(row);
  }
  if (count < 0 || std::ssize(offsets) != count + 1 || offsets.front() != 0 ||
      offsets.back() != size || !std::ranges::is_sorted(offsets)) {
    throw std::runtime_error(table.getPath() + "/" + name + " has the wrong length");
  }
  return offsets;
}

void ReadTable(const h5::Group& table, const FieldDescriptor& list, Message& owner) {
  const Reflection& of = *owner.GetReflection();
  const auto count = table.getAttribute("count").read<int64_t>();
  for (const FieldDescriptor* field : FieldsOf(*list.message_type())) {
    const std::string name(field->name());
    if (!table.exist(name)) continue;
    WithAccess(*field, [&]<typename A>(A) {
      const auto values = ReadColumn<typename A::Type>(table, name);
      const std::vector<int64_t> offsets = ReadOffsets(table, *field, count, std::ssize(values));
      for (int i = 0; i < count; ++i) {
        Message& row = i < of.FieldSize(owner, &list) ? *of.MutableRepeatedMessage(&owner, &list, i)
                                                      : *of.AddMessage(&owner, &list);
        for (int64_t at = offsets[i]; at < offsets[i + 1]; ++at) A::Put(values[at], field, row);
      }
    });
  }
}

void WriteValues(const Message& message, const FieldDescriptor& field, h5::Group& group) {
  WithAccess(field, [&]<typename A>(A) {
    std::vector<typename A::Type> values;
    A::Take(message, &field, values);
    if (field.is_repeated()) {
      WriteColumn(group, std::string(field.name()), values);
    } else {
      group.createAttribute(std::string(field.name()), values.front());
    }
  });
}

void ReadValues(const h5::Group& group, const FieldDescriptor& field, Message& message) {
  WithAccess(field, [&]<typename A>(A) {
    using Type = A::Type;
    const std::string name(field.name());
    if (field.is_repeated()) {
      for (const Type& value : ReadColumn<Type>(group, name)) A::Put(value, &field, message);
    } else {
      A::Put(group.getAttribute(name).read<Type>(), &field, message);
    }
  });
}

}  // namespace

h5::DataSet CreateColumn(h5::Group& group, const char* name, const h5::DataType& type, size_t count,
                         size_t chunk) {
  h5::DataSetCreateProps properties;
  properties.add(NoTimes{});
  properties.add(h5::Chunking({chunk}));
  if (count >= kLeastRowsToPack) {
    properties.add(h5::Shuffle());
    properties.add(h5::Deflate(1));
  }
  properties.add(Checksum{});
  return group.createDataSet(name, h5::DataSpace({count}, {h5::DataSpace::UNLIMITED}), type,
                             properties);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the schema.
void WriteFields(const Message& message, h5::Group& group) {
  for (const FieldDescriptor* field : FieldsOf(*message.GetDescriptor())) {
    if (field->message_type() == nullptr) {
      WriteValues(message, *field, group);
      continue;
    }
    h5::Group child = CreateGroup(group, std::string(field->name()));
    if (field->is_repeated()) {
      WriteTable(message, *field, child);
    } else {
      WriteFields(message.GetReflection()->GetMessage(message, field), child);
    }
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the schema.
void ReadFields(const h5::Group& group, const std::function<bool(int)>& wanted, Message& message) {
  for (const FieldDescriptor* field : FieldsOf(*message.GetDescriptor())) {
    const std::string name(field->name());
    if (!wanted(field->number()) || !(group.hasAttribute(name) || group.exist(name))) continue;
    if (field->message_type() == nullptr) {
      ReadValues(group, *field, message);
    } else if (field->is_repeated()) {
      ReadTable(group.getGroup(name), *field, message);
    } else {
      ReadFields(
          group.getGroup(name), [](int) { return true; },
          *message.GetReflection()->MutableMessage(&message, field));
    }
  }
}

}  // namespace cineloom
