// Puts times into the reader's own time zone. The server writes them in UTC.

/**
 * As much of `when` as tells it from today.
 * @param {Date} when
 * @returns {Intl.DateTimeFormatOptions}
 */
function dayOf(when) {
  const now = new Date();
  if (when.toDateString() === now.toDateString()) return {};
  const year = when.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return { weekday: "short", day: "numeric", month: "short", year };
}

/** How each kind of `<time>` is written. @type {Record<string, (when: Date) => Intl.DateTimeFormatOptions>} */
const TIME_FORMS = {
  moment: (when) => ({ ...dayOf(when), hour: "numeric", minute: "2-digit" }),
  appointment: (when) => ({ ...TIME_FORMS.moment(when), timeZoneName: "short" }),
  date: () => ({ dateStyle: "long" }),
};

/** Making a format is slow, and a page may have hundreds of times. @type {Map<string, Intl.DateTimeFormat>} */
const timeFormats = new Map();

export function localiseTimes() {
  for (const element of document.querySelectorAll("time")) {
    const when = new Date(element.dateTime);
    const options = TIME_FORMS[element.dataset.form ?? "moment"](when);
    const key = JSON.stringify(options);
    const format = timeFormats.get(key) ?? new Intl.DateTimeFormat(undefined, options);
    timeFormats.set(key, format);
    element.textContent = format.format(when);
  }
}
