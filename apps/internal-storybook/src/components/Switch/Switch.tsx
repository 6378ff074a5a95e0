import './Switch.css';

export interface SwitchProps {
  /** The setting that the switch controls. */
  label: string;
  /** Whether it is on, when you hold the state. */
  checked?: boolean;
  /** Whether it starts on, when the switch holds the state. */
  defaultChecked?: boolean;
  /** Shows the setting without letting it change. */
  disabled?: boolean;
  /** Called with the new state. */
  onCheckedChange?: (checked: boolean) => void;
}

/** A toggle that turns a setting on or off at once. */
export function Switch({ label, onCheckedChange, ...rest }: SwitchProps) {
  return (
    <label className="switch">
      <input type="checkbox" role="switch" {...rest} onChange={(event) => onCheckedChange?.(event.target.checked)} />
      {label}
    </label>
  );
}
