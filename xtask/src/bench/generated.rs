//! A large Storybook to measure on: the internal Storybook plus generated components built from its own.

use std::path::Path;
use std::{fs, io};

/// How many components bring the example to 106.
pub(super) const FOR_A_HUNDRED: usize = 92;
pub(super) const FIRST_COMPONENT: &str = "src/generated/AccountCard/AccountCard.tsx";

const COMPONENT: &str = r#"import { useState, type HTMLAttributes } from 'react';

import { Badge } from '../../components/Badge/Badge';
import { Button } from '../../components/Button/Button';
import { Stack } from '../../components/Stack/Stack';
import type { Tone } from '../../tone';
import './NAME.css';

export interface NAMEProps extends HTMLAttributes<HTMLElement> {
  /** Names the SUBJECT. */
  heading: string;
  /** How the SUBJECT is doing. */
  tone?: Tone;
  /** How much room it takes. */
  density?: 'compact' | 'comfortable';
  /** Lines that appear when it is opened. */
  details?: string[];
  /** Whether it starts open. */
  defaultOpen?: boolean;
  /** Called when it is opened or closed. */
  onOpenChange?: (open: boolean) => void;
}

/** Shows the state of one SUBJECT, with details on request. */
export function NAME({ heading, tone = 'info', density = 'comfortable', details = [], defaultOpen = false, onOpenChange, ...rest }: NAMEProps) {
  const [open, setOpen] = useState(defaultOpen);
  function toggle() {
    setOpen(!open);
    onOpenChange?.(!open);
  }
  return (
    <section className="NAME" data-density={density} {...rest}>
      <Stack direction="row" align="center" justify="space-between">
        <h2>{heading}</h2>
        <Badge tone={tone}>{tone}</Badge>
        <Button aria-expanded={open} onClick={toggle}>Details</Button>
      </Stack>
      {open && <ul>{details.map((line) => <li key={line}>{line}</li>)}</ul>}
    </section>
  );
}
"#;

const STYLES: &str = ".NAME { padding: var(--space-6); border-radius: var(--radius-md); background: var(--color-surface); }
.NAME[data-density='compact'] { padding: var(--space-2); }
";

const STORIES: &str = r#"import type { Meta, StoryObj } from '@storybook/react-vite';
import { expect, fn } from 'storybook/test';

import { NAME } from './NAME';

const meta = {
  title: 'Generated/NAME',
  component: NAME,
  args: { heading: 'Your SUBJECT', details: ['Created in March', 'Shared with two teams'], onOpenChange: fn() },
} satisfies Meta<typeof NAME>;

export default meta;
type Story = StoryObj<typeof meta>;

export const Default: Story = {};

/** For lists with many entries. */
export const Compact: Story = { args: { density: 'compact', tone: 'success' } };

export const Open: Story = { args: { defaultOpen: true, tone: 'warning' } };

export const Opening: Story = {
  play: async ({ args, canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole('button', { name: 'Details' }));
    await expect(canvas.getAllByRole('listitem')).toHaveLength(2);
    await expect(args.onOpenChange).toHaveBeenCalledWith(true);
  },
};
"#;

const SUBJECTS: [&str; 10] = [
    "Account", "Invoice", "Project", "Member", "Report", "Device", "Order", "Ticket", "Release",
    "Webhook",
];
const KINDS: [&str; 10] =
    ["Card", "Row", "Panel", "Summary", "Banner", "Tile", "Status", "Preview", "Notice", "Digest"];

/// Writes the project to `to`, without packages. Each of the `extra` components has four stories, one with a play
/// function; the internal Storybook adds 14 components and 34 stories.
pub(crate) fn generate(internal_storybook: &Path, to: &Path, extra: usize) -> io::Result<()> {
    for part in [
        ".storybook",
        "src",
        ".npmrc",
        "package.json",
        "package-lock.json",
        "tsconfig.json",
        "vite.config.ts",
    ] {
        copy(&internal_storybook.join(part), &to.join(part))?;
    }
    for number in 0..extra {
        let (subject, kind) = (SUBJECTS[number % 10], KINDS[number / 10 % 10]);
        let name = if number < 100 {
            format!("{subject}{kind}")
        } else {
            format!("{subject}{kind}{}", number / 100)
        };
        let dir = to.join("src/generated").join(&name);
        fs::create_dir_all(&dir)?;
        for (extension, template) in [("tsx", COMPONENT), ("css", STYLES), ("stories.tsx", STORIES)]
        {
            let text = template.replace("NAME", &name).replace("SUBJECT", &subject.to_lowercase());
            fs::write(dir.join(format!("{name}.{extension}")), text)?;
        }
    }
    Ok(())
}

/// Copies a file, or a folder and all that is in it.
pub(crate) fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        return from
            .read_dir()?
            .try_for_each(|entry| entry.and_then(|it| copy(&it.path(), &to.join(it.file_name()))));
    }
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    fs::copy(from, to).map(drop)
}
