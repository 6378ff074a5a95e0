export function today() {
  return 'the real date';
}
