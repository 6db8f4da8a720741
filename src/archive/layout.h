#pragma once

#include <cstddef>
#include <functional>

// Lays any Protobuf message out as plain HDF5, so that a new field needs no new code here:
//
//   a message            a group
//   a value              an attribute; enums are their names in lower case
//   a list of values     a dataset
//   a list of messages   a group with the attribute `count`, and a dataset for each field
//   a list in such rows  all rows' values end to end, and NAME_offsets, with count + 1 entries
//
// Failures throw HighFive's exceptions or std::runtime_error.

namespace HighFive {
class DataSet;
class DataType;
class Group;
}  // namespace HighFive

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace cineloom {

void WriteFields(const google::protobuf::Message& message, HighFive::Group& group);

// Reads the fields whose numbers are `wanted`. One that the file lacks keeps its default, so files
// stay readable as fields are added.
void ReadFields(const HighFive::Group& group, const std::function<bool(int)>& wanted,
                google::protobuf::Message& message);

// A checksummed dataset of `count` numbers, which can grow. A long one is compressed.
HighFive::DataSet CreateColumn(HighFive::Group& group, const char* name,
                               const HighFive::DataType& type, size_t count, size_t chunk);

}  // namespace cineloom
