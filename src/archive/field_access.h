#pragma once

// Takes the values of any Protobuf field as the type that an archive stores, and puts them back.
// Only the sources of archive/ include this.

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "text/strings.h"

namespace cineloom {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

template <typename Stored, auto Get, auto GetRepeated, auto Set, auto Add>
struct FieldAccess {
  using Type = Stored;

  // Appends the field's one value, or all of them.
  static void Take(const Message& row, const FieldDescriptor* field, std::vector<Type>& values) {
    const Reflection& of = *row.GetReflection();
    if (!field->is_repeated()) {
      values.push_back((of.*Get)(row, field));
      return;
    }
    for (int i = 0; i < of.FieldSize(row, field); ++i) {
      values.push_back((of.*GetRepeated)(row, field, i));
    }
  }

  static void Put(const Type& value, const FieldDescriptor* field, Message& row) {
    (row.GetReflection()->*(field->is_repeated() ? Add : Set))(&row, field, value);
  }
};

struct EnumAccess {
  using Type = std::string;
  using Numbers = FieldAccess<int, &Reflection::GetEnumValue, &Reflection::GetRepeatedEnumValue,
                              &Reflection::SetEnumValue, &Reflection::AddEnumValue>;

  static void Take(const Message& row, const FieldDescriptor* field, std::vector<Type>& values) {
    std::vector<int> numbers;
    Numbers::Take(row, field, numbers);
    for (const int number : numbers) {
      values.push_back(AsciiLower(field->enum_type()->FindValueByNumber(number)->name()));
    }
  }

  static void Put(const Type& value, const FieldDescriptor* field, Message& row) {
    for (int i = 0; i < field->enum_type()->value_count(); ++i) {
      const auto& known = *field->enum_type()->value(i);
      if (AsciiLower(known.name()) != value) continue;
      Numbers::Put(known.number(), field, row);
      return;
    }
    throw std::runtime_error("an unknown " + std::string(field->name()) + ", " + value);
  }
};

// Calls `visit` with the access for the field's type.
template <typename Visitor>
void WithAccess(const FieldDescriptor& field, const Visitor& visit) {
  using R = Reflection;
  using StringSetter = void (R::*)(Message*, const FieldDescriptor*, std::string) const;
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return visit(
          FieldAccess<int32_t, &R::GetInt32, &R::GetRepeatedInt32, &R::SetInt32, &R::AddInt32>{});
    case FieldDescriptor::CPPTYPE_INT64:
      return visit(
          FieldAccess<int64_t, &R::GetInt64, &R::GetRepeatedInt64, &R::SetInt64, &R::AddInt64>{});
    case FieldDescriptor::CPPTYPE_FLOAT:
      return visit(
          FieldAccess<float, &R::GetFloat, &R::GetRepeatedFloat, &R::SetFloat, &R::AddFloat>{});
    case FieldDescriptor::CPPTYPE_BOOL:
      return visit(
          FieldAccess<uint8_t, &R::GetBool, &R::GetRepeatedBool, &R::SetBool, &R::AddBool>{});
    case FieldDescriptor::CPPTYPE_STRING:
      return visit(FieldAccess<std::string, &R::GetString, &R::GetRepeatedString,
                               static_cast<StringSetter>(&R::SetString),
                               static_cast<StringSetter>(&R::AddString)>{});
    case FieldDescriptor::CPPTYPE_ENUM:
      return visit(EnumAccess{});
    default:
      throw std::logic_error("archives have no layout for " + std::string(field.full_name()));
  }
}

}  // namespace cineloom
