/** The shapes of the API's answers, as far as the console reads them. /docs has them in full. */

/**
 * @typedef {{min: number, max: number}} Scale
 * @typedef {"public" | "read" | "write" | "admin"} KeyScope
 *
 * @typedef {object} ServingModel
 * @property {number | null} model_version null before the first training
 * @property {Scale | null} scale null before the first review
 * @property {KeyScope} key_scope
 * @property {{import_bytes: number, query_length: number}} limits
 *
 * @typedef {object} Person A stored user, a visitor, or a user with more said about them.
 * @property {string} [user_id]
 * @property {string} query
 * @property {{item_id: string, rating: number}[]} reviews
 * @property {Record<string, number>} aspect_weights
 */

/**
 * @typedef {"user" | "visitor" | "average_user" | "unknown_user"} Source
 * @typedef {{item_id: string, title: string | null}} Titled
 * @typedef {Titled & {categories: string[]}} Item
 * @typedef {{text: string, sentiment: number}} Quote
 * @typedef {{id: string, name: string, weight: number, rating: number, mentions: number}} Share
 * @typedef {Share & {quotes: Quote[]}} ExplainedAspect
 *
 * @typedef {object} Explanation
 * @property {string} item_id
 * @property {string | null} title
 * @property {number} predicted_rating the weighted mean of the aspects' ratings
 * @property {ExplainedAspect[]} aspects
 * @property {string} summary
 * @property {Source} source
 * @property {boolean} quotes_available
 *
 * @typedef {Titled & {predicted_rating: number, reasons: {text: string}[]}} RankedItem
 * @typedef {RankedItem & {explanation: Explanation}} Recommendation
 *
 * @typedef {object} Profile
 * @property {{id: string, name: string, weight: number, average_weight: number}[]} aspects
 * @property {number} rating_offset
 * @property {number} reviews
 */

/**
 * @typedef {{start: number, end: number}} Span In code points, not UTF-16 units.
 * @typedef {Span & {aspect: string, sentiment: number}} Opinion
 * @typedef {Span & {kind: string, sentiment: number | null}} Word
 * @typedef {{predicted_rating: number, aspects: Share[], opinions: Opinion[], words: Word[]}} Analysis
 *
 * @typedef {{praise_words: string[], complaint_words: string[]}} Tones
 * @typedef {Tones & {id: string, name: string, topic_words: string[]}} Aspect
 * @typedef {Tones & {aspects: Aspect[], background_words: string[]}} Aspects
 * @typedef {{id: string, name: string, hidden: boolean, seeds: string[]}} AspectSetting
 *
 * @typedef {object} Review
 * @property {string} review_id
 * @property {string} item_id
 * @property {string | null} user_id
 * @property {number} rating
 * @property {string} title
 * @property {string} text
 */

/**
 * @typedef {object} Job
 * @property {number} job_id
 * @property {"queued" | "running" | "succeeded" | "failed" | "cancelled"} status
 * @property {string | null} phase
 * @property {number} progress
 * @property {number | null} seconds_left
 * @property {number[] | null} losses
 * @property {any} result its shape depends on the job's kind
 * @property {string | null} error
 *
 * @typedef {object} ModelVersion
 * @property {number} version
 * @property {boolean} active
 * @property {boolean} pinned
 * @property {number} reviews
 * @property {{preset?: string, seed?: number}} settings
 * @property {Record<string, number>} figures
 * @property {string | null} objection
 * @property {string} created_at
 *
 * @typedef {object} FileReport
 * @property {string} name
 * @property {number} rows
 * @property {string} unit what a rejection's `line` counts
 * @property {Record<string, string>} columns by field
 * @property {Record<string, string>} marks by aspect
 * @property {string[]} not_stored
 * @property {string[]} notes
 * @property {number} rejected
 * @property {{line: number, cause: string}[]} rejections
 *
 * @typedef {{created: number, updated: number, unchanged: number, rejected: number}} Counts
 * @typedef {Counts & {items: Counts, scale: number[] | null, dry_run: boolean, files: FileReport[], skipped: string[]}} ImportReport
 */

export {};
