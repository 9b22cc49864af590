# frozen_string_literal: true

module Weir
  module Native
    # A reader of records, events or rows. The extension gives it `next` and `close`.
    class Stream
      # Yields what is left, and closes the stream however the block ends.
      def drain
        while (item = self.next)
          yield item
        end
      ensure
        close
      end

      def to_a = [].tap { |items| drain { |item| items << item } }
    end
  end
end
