// What the page is given. tools/html/page_data.cpp writes it. Times are nanoseconds from the start of the capture.

/** @typedef {[number, number]} Range from, and to but not including */

/**
 * @typedef {object} Header
 * @property {string} title
 * @property {string} filter the command line's filters, in words
 * @property {Range} extent
 * @property {Report} report
 * @property {Record<string, [number, number]>} columns the offset and the count of each
 * @property {Record<string, {grain: number, slot: number}>} tables the unit of time, and within what rows were merged
 * @property {string[]} functions
 * @property {string[]} binaries
 * @property {string[]} files
 * @property {Thread[]} threads
 * @property {boolean} has_switches whether the runs were recorded, and not guessed from samples
 * @property {boolean} is_patchy a filter left out stretches of time
 * @property {{provider: string, name: string}[]} tracks
 * @property {string[]} span_names
 * @property {{id: number, after: number[]}[]} jobs
 * @property {string[]} marker_texts
 * @property {string[]} annotators the threads that set markers or sent images
 * @property {Image[]} images in time order
 * @property {CounterHeader[]} counters
 * @property {Silence[]} silences
 * @property {Loss[]} losses
 * @property {string[]} simplified what was left out to keep the page small
 */

/** @typedef {{pid: number, tid: number, name: string}} Thread */
/** @typedef {{provider: string, instance: number, from: number, to: number}} Silence instance -1 is all of them */
/** @typedef {{provider: string, time: number, count: number}} Loss */

/**
 * @typedef {object} Image
 * @property {number} time
 * @property {number} from one of the annotators
 * @property {string} text
 * @property {string} format
 * @property {number} bytes
 * @property {string | null} data in base64, unless the page had no room
 */

/**
 * @typedef {object} CounterHeader
 * @property {string} name
 * @property {'level' | 'increase' | 'event'} kind
 * @property {number} left_out how many of its series are not here
 * @property {{name: string, instance: number, of_task: boolean, points: number}[]} series
 */

/**
 * The part of `report --json` that the page uses. docs/report.md describes it.
 * @typedef {object} Report
 * @property {{offset: number, reason: string} | null} damage
 * @property {number} duration_ns
 * @property {string} uname
 * @property {string[]} command
 * @property {number} samples
 * @property {string[]} sampled_events
 * @property {{count: number, share: number, by_cause: {depth_limit: number, stack_copy: number}}} cut_stacks
 * @property {{count: number, share: number}} broken_stacks
 * @property {{total_ns: number, by_reason: Record<string, number>} | null} off_cpu
 * @property {(Thread & Durations & {max_at_ns: number})[]} run_queue
 * @property {(Durations & {kind: string, name: string})[]} interrupts
 * @property {(Durations & {name: string, errors: number})[]} syscalls
 * @property {Record<string, number>} events
 * @property {Record<string, CounterFigures>} counters
 * @property {Record<string, string>} refused
 * @property {(Durations & Percentiles & {provider: string, queue: string, name: string})[]} spans
 * @property {{text: string, count: number, first_ns: number, last_ns: number}[]} markers
 * @property {{cluster: string, times: {hz: number, time_ns: number}[]}[]} frequencies
 * @property {number} lost
 * @property {Record<string, number>} lost_by_cause
 * @property {Record<string, ProviderFigures>} providers
 * @property {{provider: string | null, text: string}[]} notes
 * @property {string[]} warnings
 */

/** @typedef {{p50_ns: number, p95_ns: number, p99_ns: number}} Percentiles */
/** @typedef {{count: number, total_ns: number, min_ns: number, max_ns: number}} Durations */

/**
 * @typedef {object} CounterFigures
 * @property {string} provider
 * @property {string} title
 * @property {string} label
 * @property {string} units
 * @property {string} class
 * @property {number} multiplier
 * @property {number} values
 * @property {number} gaps
 * @property {number} sum
 * @property {number} min
 * @property {number} max
 * @property {number} [overall]
 */

/**
 * @typedef {object} ProviderFigures
 * @property {string} state
 * @property {string} reason
 * @property {number} lost
 * @property {{time_ns: number, duration_ns: number, cause: string, restarted: boolean}[]} [outages]
 */

export {};
