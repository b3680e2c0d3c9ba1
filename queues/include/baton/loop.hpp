// Posting lambdas and other callables from C++17. The contracts of loop.h, loop_owner.h and loop_call.h
// apply.
//
// A callable of up to BATON_LOOP_PAYLOAD_MAX_BYTES that moves without throwing is stored in the loop's own
// storage; any other goes on the heap. It may be move-only. It is destroyed exactly once: after it has run,
// when its owner drops it, or when the post is refused. An exception that leaves a posted callable ends the
// program.
#ifndef BATON_LOOP_HPP
#define BATON_LOOP_HPP

#if __cplusplus < 201703L
#error "<baton/loop.hpp> needs C++17: compile with -std=c++17"
#endif

#include <baton/loop.h>
#include <baton/loop_call.h>
#include <baton/loop_owner.h>

#include <exception>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace baton
{

namespace detail
{

struct closer {
    void operator()(baton_loop *loop) const noexcept
    {
        baton_loop_destroy(loop);
    }
    void operator()(baton_sender *sender) const noexcept
    {
        baton_sender_close(sender);
    }
    void operator()(baton_owner *owner) const noexcept
    {
        baton_owner_close(owner);
    }
};

template <class Callable>
constexpr bool fits_in_place =
    sizeof(Callable) <= BATON_LOOP_PAYLOAD_MAX_BYTES &&
    alignof(Callable) <= BATON_LOOP_PAYLOAD_ALIGNMENT &&std::is_nothrow_move_constructible_v<Callable>;

template <class Callable> struct erased {
    static void run(void *stored) noexcept
    {
        (*static_cast<Callable *>(stored))();
    }
    static void destroy(void *stored) noexcept
    {
        static_cast<Callable *>(stored)->~Callable();
    }
    static void move(void *to, const void *from) noexcept
    {
        ::new (to) Callable(std::move(*static_cast<Callable *>(const_cast<void *>(from))));
    }
};

template <class Callable>
baton_status post(baton_loop *loop, baton_owner *owner, bool urgent, Callable callable)
{
    if constexpr (!fits_in_place<Callable>) {
        std::unique_ptr<Callable> boxed(new (std::nothrow) Callable(std::move(callable)));
        return boxed ? detail::post(loop, owner, urgent, [boxed = std::move(boxed)] { (*boxed)(); })
                     : BATON_NO_MEMORY;
    } else {
        baton_post options{};
        options.fn = erased<Callable>::run;
        options.owner = owner;
        options.urgent = urgent;
        options.payload = std::addressof(callable);
        options.payload_bytes = sizeof(Callable);
        if constexpr (!std::is_trivially_copyable_v<Callable>) {
            options.construct = erased<Callable>::move;
            options.cleanup = erased<Callable>::destroy;
        } else if (owner == nullptr && !urgent) {
            return baton_loop_post_copy(loop, options.fn, options.payload, options.payload_bytes);
        }
        return baton_loop_post_with(loop, &options);
    }
}

} // namespace detail

using unique_loop = std::unique_ptr<baton_loop, detail::closer>;
using unique_sender = std::unique_ptr<baton_sender, detail::closer>;
using unique_owner = std::unique_ptr<baton_owner, detail::closer>;

template <class Callable> [[nodiscard]] baton_status post(baton_loop *loop, Callable &&callable)
{
    return detail::post(loop, nullptr, false, std::forward<Callable>(callable));
}

template <class Callable> [[nodiscard]] baton_status post(baton_owner *owner, Callable &&callable)
{
    return detail::post(baton_owner_loop(owner), owner, false, std::forward<Callable>(callable));
}

template <class Callable> [[nodiscard]] baton_status post_urgent(baton_loop *loop, Callable &&callable)
{
    return detail::post(loop, nullptr, true, std::forward<Callable>(callable));
}

template <class Callable> [[nodiscard]] baton_status post_urgent(baton_owner *owner, Callable &&callable)
{
    return detail::post(baton_owner_loop(owner), owner, true, std::forward<Callable>(callable));
}

// Runs the callable on the loop's thread and waits for it, so it may reply through what it captured by
// reference. What it throws is thrown here.
template <class Callable>
[[nodiscard]] baton_status call(baton_loop *loop, Callable &&callable,
                                baton_deadline deadline = BATON_FOREVER)
{
#if defined(__cpp_exceptions)
    std::exception_ptr thrown;
    auto guarded = [&] {
        try {
            callable();
        } catch (...) {
            thrown = std::current_exception();
        }
    };
#else
    auto guarded = [&] { callable(); };
#endif
    const auto serve = [](void *stored) noexcept -> void * {
        detail::erased<decltype(guarded)>::run(stored);
        return nullptr;
    };
    const baton_status status = baton_loop_call(loop, serve, &guarded, nullptr, deadline);
#if defined(__cpp_exceptions)
    if (thrown) {
        std::rethrow_exception(thrown);
    }
#endif
    return status;
}

} // namespace baton

#endif
