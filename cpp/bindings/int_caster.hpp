// Converts between Python's integers and Int, in two's complement.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "bindings/spans.hpp"
#include "support/int.hpp"

template <>
struct pybind11::detail::type_caster<batchsig::Int> {
  PYBIND11_TYPE_CASTER(batchsig::Int, const_name("int"));

  bool load(handle source, bool /*convert*/) {
    if (!PyLong_Check(source.ptr())) return false;
    const object encoded = source.attr("to_bytes")(sizeof value, "little", arg("signed") = true);
    value = batchsig::Int::from_little_endian(batchsig::bytes_of(encoded.ptr()));
    return true;
  }

  static handle cast(const batchsig::Int& x, return_value_policy /*policy*/, handle /*parent*/) {
    const pybind11::bytes encoded(reinterpret_cast<const char*>(x.bytes()), sizeof x);
    const handle type(reinterpret_cast<PyObject*>(&PyLong_Type));
    return type.attr("from_bytes")(encoded, "little", arg("signed") = true).release();
  }
};
