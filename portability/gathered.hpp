// Records from anywhere in memory, one for each element of a `Real`. So a CPU's vector can work on
// many candidates at once, as the lanes of a warp do.
#pragma once

#include "portability/float8.hpp"

namespace nearfield::detail {

template <class Record, class Real>
class Gathered;

/// A GPU's lane has one, which it copies with a few wide loads.
template <class Record>
class Gathered<Record, float> {
 public:
  template <class RecordOf>
  NEARFIELD_INLINE explicit Gathered(const RecordOf& record_of) : record_(record_of(0)) {}

  NEARFIELD_INLINE const Record& operator[](int /*element*/) const { return record_; }

  template <template <class> class Member>
  NEARFIELD_INLINE const Member<float>& get(Member<float> Record::*member) const {
    return record_.*member;
  }

 private:
  Record record_;
};

template <class Record, class Unit>
class Gathered<Record, Floats<Unit, Unit::width>> {
 public:
  using Real = Floats<Unit, Unit::width>;

  /// Element i has record_of(i).
  template <class RecordOf>
  NEARFIELD_INLINE explicit Gathered(const RecordOf& record_of) {
    NEARFIELD_ALWAYS_UNROLL
    for (int i = 0; i < Unit::width; ++i) records_[i] = &record_of(i);
  }

  NEARFIELD_INLINE const Record& operator[](int element) const { return *records_[element]; }

  /// A member that consists of floats, with a vector in the place of each. They are read four at a
  /// time, so the record must go on to the end of the last four.
  template <template <class> class Member>
  NEARFIELD_INLINE Member<Real> get(Member<float> Record::*member) const {
    const float* places[Unit::width];
    NEARFIELD_ALWAYS_UNROLL
    for (int i = 0; i < Unit::width; ++i)
      places[i] = reinterpret_cast<const float*>(&(records_[i]->*member));

    constexpr int count = sizeof(Member<Real>) / sizeof(Real);
    Member<Real> all;
    NEARFIELD_ALWAYS_UNROLL
    for (int first = 0; first < count; first += 4) {
      typename Unit::Register columns[4];
      Unit::transpose(places, first, columns);
      NEARFIELD_ALWAYS_UNROLL
      for (int k = 0; k < 4; ++k) {
        if (first + k < count) reinterpret_cast<Real*>(&all)[first + k].part[0] = columns[k];
      }
    }
    return all;
  }

 private:
  const Record* records_[Unit::width];
};

}  // namespace nearfield::detail
