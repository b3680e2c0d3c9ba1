include bench/suites/queues/race.mk

# RACE_ADAPTERS names further adapter files, which may lie outside the checkout.
$(foreach source,$(wildcard bench/suites/queues/adapters/*.c) $(RACE_ADAPTERS),$(call race_adapter,$(source)))

$(BUILD)/bench/suites/queues/outside/%.o: LOCAL_FLAGS += $(RACE_FLAGS)
BENCH_LIBS += $(RACE_LIBS)

$(call race_adapter,bench/suites/queues/peers/atomic_queue.cpp,atomic_queue/atomic_queue.h)
$(call race_adapter,bench/suites/queues/peers/boost.cpp,boost/lockfree/queue.hpp)
$(call race_adapter,bench/suites/queues/peers/ck_ring.c,ck_ring.h,ck)
$(call race_adapter,bench/suites/queues/peers/concurrentqueue.cpp,concurrentqueue/concurrentqueue.h)
$(call race_adapter,bench/suites/queues/peers/readerwriterqueue.cpp,readerwriterqueue/readerwriterqueue.h)
$(call race_adapter,bench/suites/queues/peers/urcu.c,urcu/wfcqueue.h,liburcu-cds,-lurcu-common)

# These never lead a stream, so suite interfaces saves their time.
ifndef RACE_INTERFACES
$(call race_adapter,bench/suites/queues/peers/gasyncqueue.c,glib.h,glib-2.0)
$(call race_adapter,bench/suites/queues/peers/tbb.cpp,oneapi/tbb/concurrent_queue.h,tbb)
$(call race_adapter,bench/suites/queues/peers/zeromq.c,zmq.h,libzmq)
endif
