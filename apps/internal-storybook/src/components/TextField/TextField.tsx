import { forwardRef, type InputHTMLAttributes } from 'react';

import { Field, type FieldProps } from '../Field/Field';

export interface TextFieldProps extends FieldProps, Omit<InputHTMLAttributes<HTMLInputElement>, 'type' | 'id'> {
  /** The kind of text, which picks the keyboard on phones. */
  type?: 'text' | 'email' | 'password' | 'search' | 'url';
}

/** A labelled input for one line of text. */
export const TextField = forwardRef<HTMLInputElement, TextFieldProps>(function TextField(
  { label, hint, error, type = 'text', ...rest },
  ref,
) {
  return (
    <Field
      label={label}
      hint={hint}
      error={error}
      control={(props) => <input ref={ref} type={type} {...props} {...rest} />}
    />
  );
});
