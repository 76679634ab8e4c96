// The shapes that the page receives. docs/layouts.md describes them.

/**
 * @typedef {string | {light: string, dark: string}} Color
 * @typedef {Record<string, string>} Images For each image's URL, the address to load it from.
 * @typedef {{accent?: Color, background?: Color, text?: Color, font?: string}} Theme
 *
 * @typedef {object} Environment
 * @property {string} [language]
 * @property {boolean} [dark]
 * @property {number} [text_scale]
 * @property {boolean} [reduced_motion]
 * @property {boolean} [screen_reader]
 * @property {Record<string, number>} [insets]
 *
 * @typedef {{id: string, label: string, style?: string, color?: Color, background?: Color}} Button
 * @typedef {{type: "text", text: string, size?: number, bold?: boolean, color?: Color, align?: string}} TextBlock
 * @typedef {{type: "image", url: string, alt?: string, aspect_ratio?: number}} ImageBlock
 * @typedef {{type: "buttons", buttons: Button[]}} ButtonsBlock
 * @typedef {{type: "spacer", height?: number, flexible?: boolean}} SpacerBlock
 * @typedef {TextBlock | ImageBlock | ButtonsBlock | SpacerBlock} Block
 * @typedef {{blocks: Block[], background?: Color}} Page
 *
 * @typedef {object} Layout
 * @property {string} type
 * @property {Page[]} pages
 * @property {string} [position]
 * @property {number} [duration]
 * @property {Color} [background]
 * @property {string} [language]
 *
 * @typedef {object} InAppMessage
 * @property {"in_app"} show
 * @property {Layout} layout
 * @property {Images} [images]
 * @property {Environment} [environment]
 * @property {number} [page] Counted from 0.
 * @property {boolean} [preview]
 *
 * @typedef {object} InboxItem
 * @property {string} id
 * @property {string} [subject]
 * @property {string} [content]
 * @property {string} [detail_url]
 * @property {string} [icon_url]
 * @property {string} [image_url]
 * @property {string} [created_at]
 * @property {boolean} [read]
 * @property {string} [language]
 *
 * @typedef {object} InboxMessage
 * @property {"inbox"} show
 * @property {InboxItem[]} [messages]
 * @property {string} [state]
 * @property {boolean} [has_more]
 * @property {string | null} [open]
 * @property {Images} [images]
 * @property {Theme} [theme]
 * @property {Record<string, string>} [strings]
 * @property {Environment} [environment]
 * @property {boolean} [preview]
 *
 * @typedef {{name: string, title?: string, description?: string, language?: string, on?: boolean}} Topic
 *
 * @typedef {object} PreferencesMessage
 * @property {"preferences"} show
 * @property {Topic[]} [topics]
 * @property {string} [state]
 * @property {boolean} [blocked] Whether iOS keeps the app from notifying.
 * @property {Theme} [theme]
 * @property {Record<string, string>} [strings]
 * @property {Environment} [environment]
 * @property {boolean} [preview]
 *
 * @typedef {InAppMessage | InboxMessage | PreferencesMessage} Message
 */

export {};
