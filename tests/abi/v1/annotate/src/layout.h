/* What a program and a recorder share: version 1. It has fixed widths and no pointers, so word sizes may differ.
 *
 * Each recorder listens on a SOCK_SEQPACKET socket in a well-known folder. A program sends each a hello, with one
 * sealed memfd that holds the control block, then the definitions, then the rings. A recorder answers with one byte,
 * or hangs up if the program is not its business. Any later message from the program means "a ring is filling". */
#ifndef GHARIAL_ANNOTATE_LAYOUT_H
#define GHARIAL_ANNOTATE_LAYOUT_H

#include <stdint.h>

#define GHARIAL_LINK_FOLDER "annotate"
#define GHARIAL_LINK_SUFFIX ".sock"

enum {
    GHARIAL_LINK_MAGIC = 0x4c414847,
    GHARIAL_LINK_VERSION = 1,
    GHARIAL_LINK_SEATS = 16, /* recorders at once */
    GHARIAL_LINK_RINGS = 1024,
    GHARIAL_LINK_ANCESTORS = 16,
    GHARIAL_LINK_DEPTH = 64, /* spans open on one thread */

    GHARIAL_LINK_CONTROL_BYTES = 256 << 10,
    GHARIAL_LINK_DEFINITION_BYTES = 3840 << 10,
    GHARIAL_LINK_LEAST_RING = 64 << 10, /* a ring's size is a power of two */
    GHARIAL_LINK_MOST_RING = 256 << 20,
    GHARIAL_LINK_MOST_RECORD = 16 << 10 /* with its header */
};

struct gharial_link_hello {
    uint32_t magic;
    uint32_t version;
    uint32_t seat; /* this recorder's place in `tickets` and in each ring's `tails` */
    uint32_t ticket;
    uint32_t lost_before; /* the sum of every `lost`, when this recorder came */
    int32_t pid;          /* as the program sees it */
    /* For a program that has ended, or been orphaned, by the time that the recorder looks it up in /proc. */
    int32_t ancestors[GHARIAL_LINK_ANCESTORS];
};

/* One writer, and a reader for each seat. Positions count bytes, and wrap at 2^32. */
struct gharial_link_ring {
    uint32_t head;
    uint32_t lost;   /* events dropped; it wraps */
    uint64_t offset; /* in the memfd; these two are set before `ring_count` covers the ring */
    uint32_t size;
    uint32_t reserved[11];
    uint32_t tails[GHARIAL_LINK_SEATS]; /* the program sets a seat's before its hello, and the recorder moves it */
};

struct gharial_link_control {
    uint32_t ring_count;
    uint32_t definition_bytes; /* records, which are only ever added; every recorder reads them from the first */
    uint32_t lost;             /* events of threads that have no ring; it wraps */
    uint32_t reserved[13];
    uint32_t tickets[GHARIAL_LINK_SEATS]; /* a recorder whose ticket is gone has lost its seat */
    struct gharial_link_ring rings[GHARIAL_LINK_RINGS];
};

/* A record is this, then its payload, then padding to 8 bytes. None crosses the end of its ring. */
struct gharial_record {
    uint16_t kind;
    uint16_t size; /* with this header, and without the padding */
    uint32_t word; /* the kind's own */
};

struct gharial_record_part {
    uint32_t type;
    uint32_t body_size;
};

/* A recorder skips kinds that it does not know. Times are uint64_t nanoseconds of CLOCK_MONOTONIC_RAW. */
enum {
    GHARIAL_RECORD_WRAP = 1,       /* the rest of the ring is unused */
    GHARIAL_RECORD_THREAD = 2,     /* word: tid. Its name. What follows is that thread's; it may be said again */
    GHARIAL_RECORD_THREAD_END = 3, /* time. Another thread may take the ring over */
    GHARIAL_RECORD_BEGIN = 4,      /* time, name */
    GHARIAL_RECORD_END = 5,        /* time. Ends the thread's innermost span */
    GHARIAL_RECORD_MESSAGE = 6,    /* word: a message type of Arm's protocol. Its body. Also in definitions */
    GHARIAL_RECORD_PART = 7, /* word: an offset in a long message's body. A gharial_record_part, and those bytes */

    /* The thread sampler's, in rings and in definitions. The recorder stores them without looking inside. */
    GHARIAL_RECORD_SAMPLER_FIRST = 0x100,
    GHARIAL_RECORD_SAMPLER_LAST = 0x1ff
};

/* The sampler's records reach the capture in an external stream with this greeting, one for each process. It holds
 * records as above, padding included. A GHARIAL_RECORD_SAMPLER_FROM opens each unit of it, and says whose the
 * following ones are: `word` is the tid, or 0 for definitions, and the payload is an int32_t pid. Both are the
 * recorder's numbers. A definition comes before the data that followed it, and may come again. */
#define GHARIAL_SAMPLER_GREETING "GHARIAL-SAMPLER 1"
enum { GHARIAL_RECORD_SAMPLER_FROM = 9 };

#endif
