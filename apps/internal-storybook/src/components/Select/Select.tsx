import { Field, type FieldProps } from '../Field/Field';

export interface SelectOption {
  value: string;
  label: string;
  disabled?: boolean;
}

export interface SelectProps extends FieldProps {
  /** The choices, in the order shown. */
  options: SelectOption[];
  /** The chosen value, when you hold the state. */
  value?: string;
  /** The first value, when the select holds the state. */
  defaultValue?: string;
  /** The name under which a form submits the value. */
  name?: string;
  /** Called with the newly chosen value. */
  onValueChange?: (value: string) => void;
}

/** A dropdown for choosing one of several options. */
export function Select({ label, hint, error, options, onValueChange, ...rest }: SelectProps) {
  return (
    <Field
      label={label}
      hint={hint}
      error={error}
      control={(props) => (
        <select {...props} {...rest} onChange={(event) => onValueChange?.(event.target.value)}>
          {options.map((option) => (
            <option key={option.value} value={option.value} disabled={option.disabled}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    />
  );
}
