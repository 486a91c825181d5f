// Objects that threads borrow and give back.

#ifndef UPRAISE_LIB_RUNTIME_POOL_H
#define UPRAISE_LIB_RUNTIME_POOL_H

#include <array>
#include <atomic>
#include <memory>

namespace upraise::runtime {

/// It has no lock, which a forked child could inherit from another thread.
template <typename T>
class Pool {
public:
  struct GiveBack {
    void operator()(T *object) const {
      for (std::atomic<T *> &slot : pool->idle)
        if (T *none = nullptr;
            !slot && slot.compare_exchange_strong(none, object))
          return;
      delete object;
    }
    Pool *pool;
  };
  using Loan = std::unique_ptr<T, GiveBack>;

  ~Pool() {
    for (T *object : idle)
      delete object;
  }

  /// Makes a new object if none is idle.
  Loan borrow() {
    for (std::atomic<T *> &slot : idle)
      if (T *object = slot ? slot.exchange(nullptr) : nullptr)
        return adopt(object);
    return adopt(new T);
  }

  /// For an object that a loan has released.
  Loan adopt(T *object) { return Loan(object, {this}); }

private:
  std::array<std::atomic<T *>, 256> idle = {};
};

} // namespace upraise::runtime

#endif // UPRAISE_LIB_RUNTIME_POOL_H
