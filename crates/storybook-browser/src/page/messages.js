// Errors and logged values as short, plain text.
{
  const MAX_TEXT = 4000;
  const COLOUR_CODE = new RegExp(`${String.fromCharCode(27)}\\[[0-9;]*m`, 'g');
  const DOM_DUMP = '\n\nIgnored nodes: ';

  driver.clip = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text).toWellFormed();
  driver.plain = (text) => driver.clip(text.replace(COLOUR_CODE, '').trim(), MAX_TEXT);

  driver.describe = (value) => {
    if (value instanceof Element) return driver.openingTag(value);
    try {
      return typeof value === 'object' && !(value instanceof Error) ? JSON.stringify(value) : String(value);
    } catch {
      return Object.prototype.toString.call(value);
    }
  };

  /** Each role with its elements' names, the one asked for first. @param {string} question @param {string} listing */
  function rolesIn(question, listing) {
    const roles = listing.split('-'.repeat(50)).flatMap((part) => {
      const role = /^ *(\S+):$/m.exec(part)?.[1];
      const names = [...part.matchAll(/^ *Name (".*"):$/gm)].map(([, name]) => driver.clip(name, 80));
      return role ? [{ role, line: `${role}: ${[...new Set(names)].join(', ')}` }] : [];
    });
    const isAsked = (/** @type {{ role: string }} */ { role }) => Number(question.includes(`role "${role}"`));
    return roles.toSorted((a, b) => isAsked(b) - isAsked(a)).map(({ line }) => line);
  }

  /** Testing Library prints the whole page, one attribute to a line, with a query that failed. @param {string} message */
  function withoutPageDump(message) {
    const end = message.lastIndexOf(DOM_DUMP);
    if (end < 0) return message;
    const [question, listing] = message.slice(0, end).split(/\n\nHere are the (?:accessible|available) roles:/);
    if (listing) return [question, 'Roles and names:', ...rolesIn(question, listing)].join('\n');
    const compact = question.replace(/\n\nIgnored nodes: .*/g, '').replace(/\n +|\n(?=\/?>|<\/)/g, ' ');
    return `${compact}\nText on the page: ${driver.clip(document.body.innerText.trim().replace(/\s*\n\s*/g, ' | '), 500)}`;
  }

  driver.messageOf = (error) => {
    if (typeof error?.message !== 'string') return driver.plain(driver.describe(error));
    const named = error.name && error.name !== 'Error' ? `${error.name}: ${error.message}` : error.message;
    const message = withoutPageDump(named.replace(COLOUR_CODE, ''));
    // Assertions shorten large values in their message.
    if (!error.showDiff || !message.includes('…')) return driver.plain(message);
    return driver.plain(
      `${message}\nExpected: ${driver.describe(error.expected)}\nReceived: ${driver.describe(error.actual)}`,
    );
  };
}
